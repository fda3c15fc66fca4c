// One relation: its rows, its definition, its latest diff, and why a chosen row is there.

import { project, relationNamed } from "../data/project.js";
import { element, replace } from "../parts/dom.js";
import { empty, heading, kindMark, peerChip, relationLink } from "../parts/pieces.js";
import { linkTo, visit } from "../parts/route.js";
import { definitionCard } from "./definition.js";
import { diffCard } from "./diff.js";
import { provenanceCard } from "./provenance.js";
import { rowsCard } from "./rows.js";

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
    visit({ why: "", all: "" });
  }

  function refresh(parameters) {
    const relation = relationNamed(name);
    replace(top, relation ? summary(relation) : heading(name, ""));
    if (!relation) return replace(body, empty("There is no such relation in this version"));
    if (!cards.isConnected) replace(body, cards, provenance.element);
    return Promise.all(
      [rows, definition, diff, provenance].map((card) => card.refresh(relation, parameters)),
    );
  }

  function onkeydown(event) {
    if (event.key === "Escape" && !provenance.element.hidden) closeProvenance();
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
  ];
  const href = linkTo("lineage", { filter: `+${name}+` });
  return heading(
    name,
    element("span.facts", {}, facts),
    element("a.button", { href, "data-key": "+lineage" }, "Show lineage"),
  );
}

function neighbours(label, names) {
  const links = names.slice(0, MOST_NEIGHBOURS).map(relationLink);
  return (
    names.length > 0 &&
    element(
      "span",
      {},
      label,
      links.map((link, index) => [index === 0 ? " " : ", ", link]),
      names.length > links.length && ` and ${names.length - links.length} more`,
    )
  );
}
