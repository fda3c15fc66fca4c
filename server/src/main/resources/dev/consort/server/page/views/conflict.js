// One conflict. Its sides are tiles that wrap, so that no screen is too narrow for them.

import { fact, literal, valuesOf } from "../data/facts.js";
import { barToDeciding, relationNamed } from "../data/project.js";
import { factCode } from "../parts/code.js";
import { attribution, decisionButton, withdrawal } from "../parts/decisions.js";
import { element } from "../parts/dom.js";
import { button, peerChip, relationLink } from "../parts/pieces.js";
import { linkToRelation } from "../parts/route.js";
import { readableValue } from "../parts/table.js";
import { counted } from "../parts/words.js";

const FIRST_SIDES = 12;

export function factOfSide({ relation: name }, { row }) {
  const relation = relationNamed(name);
  return fact(relation, valuesOf(relation, row));
}

/** @param memory has the rows `chosen` and the conflicts `unfolded`, and is told `onChoice` */
export function conflictCard(conflict, memory) {
  const { relation: name, status, key, sides } = conflict;
  const relation = relationNamed(name);
  const isKey = (column) => Object.hasOwn(key, column.name);
  const keyText = relation.columns
    .filter(isKey)
    .map((column) => `${column.name} = ${literal(key[column.name], column.type)}`)
    .join(", ");
  const label = `${name} ${keyText}`;
  const differs = (column) =>
    new Set(sides.map(({ row }) => JSON.stringify(row[column.name]))).size > 1;
  const differing = relation.columns.filter(differs);
  const shared = relation.columns.filter((column) => !isKey(column) && !differs(column));

  function choice(why) {
    function onchange({ target }) {
      if (target.checked) memory.chosen.set(label, why);
      else memory.chosen.delete(label);
      memory.onChoice();
    }
    const checked = memory.chosen.get(label) === why && "";
    const naming = { "aria-label": `Choose ${why}`, "data-key": `choose ${why}` };
    return element("input", { type: "checkbox", value: why, checked, onchange, ...naming });
  }

  function tile(side) {
    const why = factOfSide(conflict, side);
    const isOurs = !barToDeciding(relation);
    return element(
      "div.side",
      {},
      element(
        "label.line",
        {},
        isOurs && !side.decision && choice(why),
        side.claimed_by.map(peerChip),
        element(`span.chip.${side.outcome}`, {}, side.outcome),
      ),
      element("dl.differs", {}, values(differing, side.row)),
      side.decision && attribution(side.decision),
      element(
        "div.controls",
        {},
        isOurs && [
          side.decision ? withdrawal(side.decision) : decisionButton("accept", why),
          decisionButton("reject", why),
        ],
        element("a.button.quiet", { href: linkToRelation(name, { why }) }, "Explain"),
      ),
    );
  }

  const shown = memory.unfolded.has(label) ? sides.length : FIRST_SIDES;
  const tiles = element("div.sides", {}, sides.slice(0, shown).map(tile));
  const more =
    sides.length > shown &&
    button("button.quiet", `Show ${counted(sides.length - shown, "more row")}`, () => {
      memory.unfolded.add(label);
      for (const side of sides.slice(shown)) tiles.append(tile(side));
      tiles.children[shown].querySelector("input, button, a").focus();
      more.remove();
    });

  return element(
    "article.card.conflict",
    { "aria-label": label },
    element(
      "header",
      {},
      element("h2", {}, relationLink(name), " ", factCode(keyText)),
      element(`span.chip.${status}`, {}, status),
    ),
    shared.length > 0 && element("dl.shared", {}, values(shared, sides[0].row)),
    tiles,
    more,
  );
}

const values = (columns, row) =>
  columns.map((column) =>
    element(
      "div",
      {},
      element("dt", {}, column.name),
      element("dd", {}, readableValue(row[column.name], column)),
    ),
  );
