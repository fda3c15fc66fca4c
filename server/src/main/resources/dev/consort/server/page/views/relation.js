// One relation: its rows, its definition, its latest diff, and why a chosen row is there.

import { project, relationNamed } from "../data/project.js";
import { readingOf, stallOf } from "../data/status.js";
import { element, replace, update } from "../parts/dom.js";
import {
  button,
  empty,
  heading,
  kindMark,
  peerChip,
  relationLink,
  separated,
  stalledChip,
  versionLink,
} from "../parts/pieces.js";
import { asking, linkTo, visit } from "../parts/route.js";
import { duration, moment } from "../parts/words.js";
import { definitionCard } from "./definition.js";
import { diffCard } from "./diff.js";
import { provenanceCard } from "./provenance.js";
import { rowsCard } from "./rows.js";
import { askForAbsentRow } from "./values.js";

const MOST_NEIGHBOURS = 6;

export function relationView(name) {
  const top = element("div");
  const body = element("div.fill.column");
  const rows = rowsCard(() => provenance.focus());
  const definition = definitionCard();
  const diff = diffCard();
  const provenance = provenanceCard(closeProvenance);
  const about = element("div.about", {}, definition.element, diff.element);
  const cards = element("div.relation-cards", {}, rows.element, about);

  function closeProvenance() {
    rows.focus();
    visit(asking(""));
  }

  function refresh(parameters) {
    const relation = relationNamed(name);
    update(top, relation ? summary(relation) : heading(name, ""));
    if (!relation) return replace(body, empty("There is no such relation in this version"));
    if (!cards.isConnected) replace(body, cards, provenance.element);
    const to = project.at && project.version;
    return Promise.all(
      [
        [rows, definition, provenance].map((card) => card.refresh(relation, parameters)),
        diff.refresh(relation, ["Diff of ", versionLink(project.version)], { to }),
      ].flat(),
    );
  }

  function onkeydown(event) {
    const closesMenu = document.querySelector(":popover-open");
    if (event.key === "Escape" && !closesMenu && !provenance.element.hidden) closeProvenance();
  }

  return { title: name, element: element("div.screen", { onkeydown }, top, body), refresh };
}

function summary({ name, kind, recursive, from, peers, reads }) {
  const readers = project.relations.filter((other) => other.reads.includes(name));
  const facts = [
    element("span.legend", {}, kindMark(kind), recursive ? `recursive ${kind}` : kind),
    from && element("span", {}, `from ${from}`),
    neighbours("reads", reads),
    neighbours(
      "read by",
      readers.map((reader) => reader.name),
    ),
    element("span.line", {}, peers.map(peerChip)),
    freshness(name),
  ];
  const href = linkTo("lineage", { filter: /[\s,]/.test(name) ? `+"${name}"+` : `+${name}+` });
  return heading(
    name,
    element("span.facts", {}, facts),
    button("button", "Why is a row absent?", () => askForAbsentRow(relationNamed(name))),
    element("a.button", { href, "data-key": "+lineage" }, "Show lineage"),
  );
}

function freshness(name) {
  const [stall, reading] = [stallOf(name), readingOf(name)];
  const lag = reading?.kind === "table" && reading.lag_seconds !== null;
  return [
    stall && element("span.line", {}, stalledChip(stall), `as of version ${stall.version}`),
    reading?.last_read && element("span", {}, `last read ${moment(reading.last_read)}`),
    lag && element("span", {}, `lag ${duration(reading.lag_seconds * 1000)}`),
    reading?.compared_in_full &&
      element("span", {}, `compared in full: ${reading.compared_in_full}`),
  ];
}

function neighbours(label, names) {
  const links = names.slice(0, MOST_NEIGHBOURS).map(relationLink);
  return (
    names.length > 0 &&
    element(
      "span",
      {},
      `${label} `,
      separated(links),
      names.length > links.length && ` and ${names.length - links.length} more`,
    )
  );
}
