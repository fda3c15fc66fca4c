// The way to every view and every relation.

import { project } from "../data/project.js";
import { stallOf, status } from "../data/status.js";
import { forgetToken } from "../data/token.js";
import { element, inList, replace, roving, shape, update } from "./dom.js";
import { button, kindMark, searchBox, stalledChip } from "./pieces.js";
import { linkTo, linkToRelation } from "./route.js";
import { switchTheme } from "./theme.js";
import { counted, grouped, short } from "./words.js";

const SECTIONS = [
  ["lineage", "Lineage", "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8m2.5-4H8v8h2.5"],
  ["conflicts", "Conflicts", "M2 5h9M8.5 2.5 11 5 8.5 7.5M14 11H5m2.5-2.5L5 11l2.5 2.5"],
  ["plan", "Plan", "M2 4.5h4M4 2.5v4M2 11.5h4M9 4.5h5M9 11.5h5"],
  ["history", "History", "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 3v3.5l2.2 1.3"],
  ["query", "Query", "m2.5 4 4 4-4 4M8.5 12h5"],
  ["subscription", "Subscriptions", "M2 3.5h12v9H2zm0 .5 6 5 6-5"],
];

const READ_ONLY = "This token may only read. To decide, sync or undo, sign in with the full one.";

export function sidebar(main) {
  const title = element("div.project");
  const sections = element("nav.sections", { "aria-label": "Views" });
  const list = element("nav.relations", { "aria-label": "Relations" });
  const state = element("span.connection");
  const readOnly = element("p.read-only", { hidden: true }, READ_ONLY);
  const finder = searchBox("Find a relation", "Find a relation", () => draw());
  // On a narrow screen all else waits behind this.
  const opener = button("button.unfold", "Menu", () => unfold(opener.ariaExpanded !== "true"));
  let route = null;
  let isConnected = true;
  let drawn = null;

  const unfold = (isOpen) => opener.setAttribute("aria-expanded", isOpen);

  function draw() {
    if (!route) return;
    const [word, tone] =
      isConnected && status.status !== "unknown" ? freshness() : ["Reconnecting", "red"];
    state.dataset.tone = tone;
    update(state, `${word} · version ${project.version}`);
    update(sections, SECTIONS.map(sectionLink));
    const stalled = status.stalled.map(({ name }) => name);
    const { id, at, access } = project;
    const picture = JSON.stringify([id, at, access, route.path, finder.value, stalled]);
    if (picture === drawn) return;
    drawn = picture;
    readOnly.hidden = access === "write";
    replace(title, project.name, !readOnly.hidden && element("span.chip", {}, "read-only"));
    replace(list, found(finder.value).map(relationItem));
  }

  function sectionLink([view, label, icon]) {
    const isCurrent = view === (route.view === "version" ? "history" : route.view);
    const waiting = waitingIn(view);
    return element(
      "a",
      { href: linkTo(view), "aria-current": isCurrent && "page", "data-key": view },
      shape("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, shape("path", { d: icon })),
      element("span.label", {}, label),
      waiting && element("span.chip.open", {}, waiting),
    );
  }

  const relationItem = ({ name, kind, rows }, index) =>
    element(
      "a",
      {
        href: linkToRelation(name),
        tabindex: index === 0 ? 0 : -1,
        "aria-current":
          route.view === "relation" && route.name.toLowerCase() === name.toLowerCase() && "page",
        "data-key": name,
      },
      kindMark(kind),
      element("span.label", { title: name }, name),
      stallOf(name) && stalledChip(stallOf(name)),
      element("small", { title: `Rows: ${grouped(rows)}` }, short(rows)),
    );

  unfold(false);
  roving(list, "a", inList);
  finder.addEventListener("keydown", (event) => {
    if (event.key === "Enter") list.firstElementChild?.click();
    if (event.key === "ArrowDown") list.firstElementChild?.focus();
  });

  function signOut() {
    forgetToken();
    location.reload();
  }

  return {
    element: element(
      "aside.sidebar",
      { onclick: ({ target }) => target.closest("a") && unfold(false) },
      button("button.skip", "Skip to the content", () => main.focus()),
      element(
        "div.brand",
        {},
        element("img", { src: "page/icon.svg", alt: "" }),
        element("div", {}, element("strong", {}, "Consort"), title),
      ),
      state,
      opener,
      sections,
      finder,
      list,
      readOnly,
      element(
        "footer",
        {},
        button("button.quiet", "Light / dark", switchTheme),
        button("button.quiet", "Sign out", signOut),
      ),
    ),

    refresh(current) {
      route = current;
      draw();
    },

    showConnection(isUp) {
      isConnected = isUp;
      draw();
    },
  };
}

/** A word and a colour. It is "Live" only while the rows are all that the files and sources give. */
function freshness() {
  if (project.at) return ["Past", "blue"];
  if (status.status !== "ok") return ["Behind", "red"];
  return status.files.waiting.length > 0 ? ["Not synced", "amber"] : ["Live", "green"];
}

function waitingIn(view) {
  const [conflicts, files] = [project.open_conflicts, status.files.waiting.length];
  if (view === "conflicts") return conflicts > 0 && `${short(conflicts)} open`;
  return view === "plan" && files > 0 && counted(files, "file");
}

/** The name itself comes first, then those that begin with it. */
function found(typed) {
  const wanted = typed.trim().toLowerCase();
  const rank = ({ name }) =>
    name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2;
  return project.relations
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((one, other) => rank(one) - rank(other));
}
