// One version: who made it and what it changed, its tags, and the way to take it back.

import { get } from "../data/api.js";
import { barToWriting, write } from "../data/project.js";
import { changedText } from "../parts/changes.js";
import { authorField, confirmWrite, field } from "../parts/confirm.js";
import { openForm } from "../parts/dialog.js";
import { element, replace, update } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { button, delta, heading } from "../parts/pieces.js";
import { changing, linkTo, visit } from "../parts/route.js";
import { moment } from "../parts/words.js";
import { diffCard } from "./diff.js";

export function versionView(number) {
  const top = element("div");
  const area = element("div.stack");
  const list = element("nav.card.changed-relations", { "aria-label": "Changed relations" });
  const rows = diffCard();
  const changes = element("div.version-rows", { hidden: true }, list, rows.element);
  let diff = null;
  let taggings = 0;
  let parameters = {};

  async function version({ from }) {
    const entry = await get(`history/${encodeURIComponent(number)}`);
    return from ? { ...entry, diff: await get("diff", { from, to: number }) } : entry;
  }

  function draw(entry, { from }) {
    diff = entry.diff;
    replace(top, summary(entry, from, retag));
    showRows();
    return diff ? edits(diff) : element("p.muted", {}, "Its changes are no longer kept.");
  }

  function showRows() {
    const relations = diff?.relations ?? [];
    changes.hidden = relations.length === 0;
    if (changes.hidden) return;
    const chosen = relations.find(({ name }) => name === parameters.relation) ?? relations[0];
    update(
      list,
      relations.map((each) => relationItem(each, each === chosen)),
    );
    return rows.refresh(chosen, chosen.name, { from: parameters.from, to: number });
  }

  function forget() {
    diff = null;
    showRows();
  }

  const load = loader(area, version, draw, forget);

  async function refresh(present) {
    parameters = present;
    await load({ from: parameters.from, taggings });
    return showRows();
  }

  /** A tag makes no version, so nothing else would show it. */
  async function retag(method, name, body) {
    await write(method, `tags/${encodeURIComponent(name)}`, body);
    taggings++;
    await refresh(parameters);
  }

  replace(top, heading(`Version ${number}`, ""));
  const screen = element("div.screen.flowing", {}, top, area, changes);
  return { title: `Version ${number}`, element: screen, refresh };
}

function summary({ version, time, command, author, tags, readable, diff }, from, retag) {
  const bar = barToWriting();
  const tagItem = (name) =>
    bar
      ? element("span.chip.tag", {}, name)
      : button("button.removable", name, () => askToUntag(name, retag), {
          "aria-label": `Remove the tag ${name}`,
        });
  const facts = [
    element("span.chip", {}, command),
    author && element("span", {}, `by ${author}`),
    element("time", { datetime: time }, moment(time)),
    tags.length > 0 && element("span.line", {}, tags.map(tagItem)),
    from &&
      element(
        "span",
        {},
        `all changes since ${from} `,
        element("a", changing({ from: "" }), "(only its own)"),
      ),
    bar && element("span", {}, bar),
  ];
  const href = linkTo("lineage", { at: version });
  return heading(
    `Version ${version}`,
    element("span.facts", {}, facts),
    readable && [
      element("a.button", { href, "data-key": "browse" }, "Browse it"),
      button("button", "Compare", () => askToCompare(from)),
      !bar && button("button", "Tag", () => askToTag(version, retag)),
    ],
    !bar && diff && !from && button("button", "Undo", () => askToUndo(version)),
  );
}

const relationItem = (change, isChosen) =>
  element(
    "a.line",
    {
      ...changing({ relation: change.name }),
      "aria-current": isChosen && "true",
      "data-key": change.name,
    },
    element("span.label", {}, change.name),
    delta(change),
  );

function edits({ definitions, decisions, publications, caveats, relations }) {
  const section = (title, items) =>
    items.length > 0 &&
    element(
      "section.card",
      { "aria-label": title },
      element("header", {}, element("h2", {}, title)),
      element("div.stack.padded", {}, items),
    );
  const definition = ({ name, change, before, after }) =>
    element(
      "div",
      {},
      element("p.line", {}, element("strong", {}, name), element("span.chip", {}, change)),
      changedText(before, after),
    );
  const texts = (kind) => decisions.filter(({ change }) => change === kind).map(({ text }) => text);
  const [removed, added] = ["removed", "added"].map((kind) => texts(kind).join("\n"));
  const publication = ({ peer, before, after }) =>
    element("p", {}, `${peer}: from publication ${before || "none"} to ${after || "none"}`);
  return [
    caveats.map((caveat) => element("p.caution", {}, caveat)),
    section("Definitions", definitions.map(definition)),
    section("Decisions", decisions.length > 0 ? [changedText(removed, added)] : []),
    section("Publications", publications.map(publication)),
    relations.length === 0 && element("p.muted", {}, "No row changed."),
  ];
}

const primary = (label) => element("button.primary", {}, label);

function askToCompare(from) {
  const input = field("An earlier version, tag or time", {
    name: "from",
    value: from,
    required: "",
  });
  openForm("Show all changes since", input, primary("Compare"), visit);
}

function askToTag(version, retag) {
  const content = [
    element("p.muted", {}, "A tag names this version, and keeps it for good."),
    element("div.fields", {}, field("Name", { name: "name", required: "" }), authorField()),
  ];
  openForm(`Tag version ${version}`, content, primary("Tag"), ({ name, author }) =>
    retag("PUT", name, { at: String(version), author }),
  );
}

function askToUntag(name, retag) {
  const words = "Without a tag, this version is dropped when it grows too old.";
  openForm(`Remove the tag ${name}`, element("p", {}, words), primary("Remove"), () =>
    retag("DELETE", name),
  );
}

function askToUndo(version) {
  const caution = (words, names = []) =>
    names.length > 0 && element("p.caution", {}, `${words}: ${names.join(", ")}.`);
  confirmWrite({
    path: "undo",
    body: { version },
    title: `Undo version ${version}`,
    subject: element("p.muted", {}, "This makes a new version, and can itself be undone."),
    label: "Undo",
    style: "primary",
    details: ({ held, restore }) => [
      caution("These peers are held until they are pulled by name", held),
      caution("The rest came from files, which you must restore", restore),
    ],
    done: () => `Undid version ${version}`,
  });
}
