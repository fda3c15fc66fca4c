// The small things that several views show.

import { peerNumber, relationNamed } from "../data/project.js";
import { element } from "./dom.js";
import { linkTo, linkToRelation } from "./route.js";
import { grouped } from "./words.js";

const PEER_COLOURS = 6;

export const heading = (title, note, ...controls) =>
  element(
    "header.heading",
    {},
    element("div", {}, element("h1", {}, title), element("p.muted", {}, note)),
    element("div.controls", {}, controls),
  );

export const empty = (title, ...more) =>
  element("div.empty", {}, element("strong", {}, title), element("p", {}, more));

export const peerChip = (peer) =>
  element(`span.chip.peer-${peerNumber(peer) % PEER_COLOURS}`, { title: `Peer ${peer}` }, peer);

export const kindMark = (kind) => element(`span.kind.${kind}`, { title: kind });

export const relationLink = (name) =>
  relationNamed(name)
    ? element("a", { href: linkToRelation(name), "data-key": name }, name)
    : element("span", {}, name);

export const versionLink = (number, text = `version ${number}`, parameters = {}) =>
  element("a", { href: linkTo(`version/${number}`, parameters), "data-key": text }, text);

export const separated = (items) => items.map((item, index) => [index > 0 && ", ", item]);

export const stalledChip = ({ version }) =>
  element("span.chip.stalled", { title: `Its rows are those of version ${version}` }, "stalled");

/** Relations with their gains and losses. Those of a `version` lead to its rows. */
export function changedRelations(changes, most = Infinity, version = null) {
  const label = (name) => (version ? versionLink(version, name, { relation: name }) : name);
  const one = (change) =>
    element("span.line", { title: change.strategy }, label(change.name), delta(change));
  return element(
    "div.facts",
    {},
    changes.slice(0, most).map(one),
    changes.length > most && versionLink(version, `and ${changes.length - most} more`),
  );
}

export const delta = ({ inserted, deleted }, format = grouped) =>
  element(
    "span.delta",
    {},
    inserted > 0 && element("span.inserted", {}, `+${format(inserted)}`),
    deleted > 0 && element("span.deleted", {}, `−${format(deleted)}`),
  );

/** A button that takes no second press while its work is under way. */
export function button(selector, label, work, attributes = {}) {
  async function onclick({ currentTarget: pressed }) {
    if (pressed.ariaDisabled === "true") return;
    pressed.ariaDisabled = "true";
    try {
      await work();
    } finally {
      pressed.ariaDisabled = null;
    }
  }
  return element(selector, { type: "button", "data-key": label, onclick, ...attributes }, label);
}

export function searchBox(label, placeholder, onText) {
  const oninput = ({ target }) => onText(target.value);
  const attributes = { "aria-label": label, placeholder, spellcheck: "false", oninput };
  return element("input", { type: "search", autocomplete: "off", ...attributes });
}

/** Follows the address. Typing changes that at once, so this never disturbs it. */
export function showText(input, text = "") {
  if (input.value !== text) input.value = text;
}

/** An error as the command line words it. */
export const problems = (failure, ...more) =>
  element(
    "div.problems",
    { role: "alert" },
    (failure.problems ?? [failure]).map((problem) => [
      element("p", {}, place(problem), element("strong", {}, problem.message)),
      problem.notes?.map((note) => element("p", {}, "note: ", place(note), note.message)),
      problem.help && element("p", {}, `help: ${problem.help}`),
    ]),
    more,
  );

function place({ file, line, column }) {
  const parts = [file, line, column].filter(Boolean);
  return parts.length > 0 && element("code", {}, `${parts.join(":")} `);
}
