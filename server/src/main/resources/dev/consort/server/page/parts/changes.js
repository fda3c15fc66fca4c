// What has changed, as git shows it: rows, and the lines of a definition.

import { fact, valuesOf } from "../data/facts.js";
import { code } from "./code.js";
import { element } from "./dom.js";
import { linkToRelation } from "./route.js";
import { cells, columnHead, table } from "./table.js";
import { grouped } from "./words.js";

/** Past so many pairs of lines, an edit is shown as all removed and all added. */
const MOST_PAIRS = 250_000;
const STYLES = { "+": "inserted", "−": "deleted", "": "" };

/**
 * A table of the lines of a diff. An edit of the columns removes the rows under the old ones, and
 * adds them under the new, which makes two.
 *
 * @param relation as it now is, if it is still there
 * @param explaining the parameters of an address that explains a row, if each is to lead to one
 */
export function changedRows(lines, relation, explaining) {
  const parts = Map.groupBy(lines, ({ row }) => Object.keys(row).join());
  return [...parts.values()].map((part) => {
    const names = Object.keys(part[0].row);
    const fits =
      names.length === relation?.columns.length &&
      relation.columns.every(({ name }) => names.includes(name));
    const columns = fits ? relation.columns : names.map((name) => ({ name, type: "" }));
    const ask = fits && explaining && ((...about) => question(relation, explaining, ...about));
    const heads = [
      element("th.sign", { scope: "col", "aria-label": "Change" }),
      columns.map((column) => columnHead(column, column.name)),
      ask && element("th.ask", { scope: "col", "aria-label": "Explanation" }),
    ];
    const rows = part.map((line) => changedRow(line, columns, ask));
    return table("table.data", "Changed rows", heads, rows);
  });
}

function changedRow({ weight, row }, columns, ask) {
  const values = valuesOf({ columns }, row);
  const copies = Math.abs(weight) > 1 ? grouped(Math.abs(weight)) : "";
  return element(
    weight > 0 ? "tr.inserted" : "tr.deleted",
    {},
    element("td.sign", {}, (weight > 0 ? "+" : "−") + copies),
    cells(columns, values),
    ask && element("td.ask", {}, ask(weight > 0 ? "Why" : "Why not", values)),
  );
}

function question(relation, parameters, words, values) {
  const why = fact(relation, values);
  return element("a", {
    href: linkToRelation(relation.name, { ...parameters, why }),
    "aria-label": `${words} ${why}`,
    "data-key": `${words} ${why}`,
    "data-mark": `${words}?`,
  });
}

/** Two texts, either of which may be missing, line by line. */
export function changedText(before, after) {
  const [old, fresh] = [before, after].map((text) => (text ? text.split(/\r?\n/) : []));
  const isSql = /^create\s/im.test(before || after);
  const line = ([sign, text]) =>
    element(`div.${STYLES[sign]}`, {}, element("span.sign", {}, sign), code(text, isSql));
  return element("div.edit", {}, aligned(old, fresh).map(line));
}

/** Pairs of a sign and a line, which keep the longest common subsequence unsigned. */
function aligned(old, fresh) {
  if (old.length * fresh.length > MOST_PAIRS) return [...aligned(old, []), ...aligned([], fresh)];
  const common = Array.from({ length: old.length + 1 }, () => Array(fresh.length + 1).fill(0));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      const skipping = Math.max(common[i + 1][j], common[i][j + 1]);
      common[i][j] = old[i] === fresh[j] ? common[i + 1][j + 1] + 1 : skipping;
    }
  }
  const lines = [];
  for (let [i, j] = [0, 0]; i < old.length || j < fresh.length; ) {
    if (old[i] === fresh[j]) {
      lines.push(["", old[i++]]);
      j++;
    } else if (i < old.length && common[i + 1][j] === common[i][j]) lines.push(["−", old[i++]]);
    else lines.push(["+", fresh[j++]]);
  }
  return lines;
}
