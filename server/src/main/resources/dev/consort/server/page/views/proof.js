// An explanation's boxes: each row, then the rules that give it, then the rows that those use.

import { fact } from "../data/facts.js";
import { filtersFinding } from "../data/filters.js";
import { project, relationNamed } from "../data/project.js";
import { attribution } from "../parts/decisions.js";
import { element } from "../parts/dom.js";
import { kindMark, peerChip } from "../parts/pieces.js";
import { changing, linkToRelation } from "../parts/route.js";
import { shownValue } from "../parts/table.js";

const GIVEN = ["source", "fact", "accepted"];

export function proof({ asked, rows }) {
  const boxes = rows.map((row) => rowBox(row, asked.includes(row.id)));
  const links = [];
  for (const { id, derivations, cut } of rows) {
    const isDrawn = ({ kind, premises }) =>
      !GIVEN.includes(kind) && !(cut && premises.length === 0);
    for (const derivation of derivations.filter(isDrawn)) {
      const step = stepBox(derivation);
      boxes.push(step);
      links.push(
        [boxes[id], step],
        ...derivation.premises.map((premise) => [step, boxes[premise]]),
      );
    }
  }
  return { boxes, links };
}

/** The address of a row in its own table, explained. */
export const linkToRow = (relation, row) =>
  linkToRelation(relation.name, { ...filtersFinding(relation, row), why: fact(relation, row) });

function rowBox({ relation: name, row, derivations, notes, cut }, isAsked) {
  const relation = relationNamed(name);
  const written = fact(relation, row);
  const values = row.map((value, column) => {
    const { name: title, type } = relation.columns[column];
    return element("span", { title }, shownValue(value, type));
  });
  const toTable = { href: linkToRow(relation, row), "aria-label": `Show the row in ${name}` };
  return element(
    `div.box.row-box.${isAsked ? "asked" : ""}`,
    {},
    element(
      "a.stop",
      { ...changing({ why: written }), draggable: "false", "data-key": written },
      element("span.line", {}, kindMark(relation.kind), element("strong", {}, name)),
      element("span.values", {}, values),
      derivations.filter(({ kind }) => GIVEN.includes(kind)).map(origin),
      notes.map(remark),
      cut && remark("and more…"),
    ),
    element("a.to-table", { ...toTable, draggable: "false" }, "table"),
  );
}

function origin({ kind, peers, place, copies, decision }) {
  const words = [
    kind !== "source" && kind,
    place ?? (kind === "source" && "kept"),
    copies > 1 && `${copies} copies`,
  ];
  return [
    element("span.line", {}, peerChip(peers[0]), remark(words.filter(Boolean).join(" · "))),
    decision && attribution(decision),
  ];
}

const stepBox = ({ kind, rule, place, peers, absent, notes }) =>
  element(
    "div.box.step-box",
    {},
    element(
      "span.line",
      {},
      element("strong", {}, rule ? `[${rule}]` : kind),
      peers.filter((peer) => peer !== project.name).map(peerChip),
    ),
    [place, ...absent.map((pattern) => `no ${pattern}`), ...notes].filter(Boolean).map(remark),
  );

const remark = (text) => element("small.muted", {}, text);
