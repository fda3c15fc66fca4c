// The way to every view and every relation.

import { mayWrite, project } from "../data/project.js";
import { forgetToken } from "../data/token.js";
import { element, inList, replace, roving, shape } from "./dom.js";
import { button, kindMark, searchBox } from "./pieces.js";
import { linkTo, linkToRelation } from "./route.js";
import { switchTheme } from "./theme.js";
import { grouped, short } from "./words.js";

const SECTIONS = [
  ["lineage", "Lineage", "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8m2.5-4H8v8h2.5"],
  ["conflicts", "Conflicts", "M2 5h9M8.5 2.5 11 5 8.5 7.5M14 11H5m2.5-2.5L5 11l2.5 2.5"],
  ["plan", "Plan", "M2 4.5h4M4 2.5v4M2 11.5h4M9 4.5h5M9 11.5h5"],
  ["history", "History", "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 3v3.5l2.2 1.3"],
  ["query", "Query", "m2.5 4 4 4-4 4M8.5 12h5"],
  ["subscription", "Subscriptions", "M2 3.5h12v9H2zm0 .5 6 5 6-5"],
];

export function sidebar(main) {
  const title = element("div.project");
  const sections = element("nav.sections", { "aria-label": "Views" });
  const list = element("nav.relations", { "aria-label": "Relations" });
  const state = element("span.connection");
  const finder = searchBox("Find a relation", "Find a relation", () => draw());
  let route = null;
  let isConnected = true;
  let drawn = null;

  function draw() {
    const picture = JSON.stringify([project.version, project.access, route.path, finder.value]);
    state.classList.toggle("lost", !isConnected);
    replace(state, isConnected ? "Live" : "Reconnecting", ` · version ${project.version}`);
    if (picture === drawn) return;
    drawn = picture;
    replace(title, project.name, !mayWrite() && element("span.chip", {}, "read-only"));
    replace(sections, SECTIONS.map(sectionLink));
    const wanted = finder.value.trim().toLowerCase();
    const found = project.relations.filter(({ name }) => name.toLowerCase().includes(wanted));
    replace(list, found.map(relationItem));
  }

  const sectionLink = ([view, label, icon]) =>
    element(
      "a",
      { href: linkTo(view), "aria-current": route.view === view && "page", "data-key": view },
      shape("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, shape("path", { d: icon })),
      element("span.label", {}, label),
      view === "conflicts" &&
        project.open_conflicts > 0 &&
        element("span.chip.open", {}, `${short(project.open_conflicts)} open`),
    );

  const relationItem = ({ name, kind, rows }, index) =>
    element(
      "a",
      {
        href: linkToRelation(name),
        tabindex: index === 0 ? 0 : -1,
        "aria-current": route.name.toLowerCase() === name.toLowerCase() && "page",
        "data-key": name,
      },
      kindMark(kind),
      element("span.label", { title: name }, name),
      element("small", { title: `Rows: ${grouped(rows)}` }, short(rows)),
    );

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
      {},
      button("button.skip", "Skip to the content", () => main.focus()),
      element(
        "div.brand",
        {},
        element("img", { src: "page/icon.svg", alt: "" }),
        element("div", {}, element("strong", {}, "Consort"), title),
      ),
      sections,
      finder,
      list,
      element(
        "footer",
        {},
        state,
        element(
          "div",
          {},
          button("button.quiet", "Light / dark", switchTheme),
          button("button.quiet", "Sign out", signOut),
        ),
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
