// Exact values of columns, as the address and the server take them: `is.gene=672` and `null.note`.

import { isUnknown, textOf } from "./facts.js";

/** A longer value would not fit in an address. */
const LONGEST_VALUE = 200;

export const isFilter = (parameter) => /^(is|null)\./.test(parameter);

/** For each column a text, null, or undefined where any value will do. */
export const filteredValues = ({ columns }, parameters) =>
  columns.map(({ name }) => (parameters[`null.${name}`] ? null : parameters[`is.${name}`]));

/** The reverse. It has a member for each filter that there could be, so it also removes others. */
export const filtersOf = ({ columns }, texts) =>
  Object.fromEntries(
    columns.flatMap(({ name }, column) => [
      [`is.${name}`, texts[column]],
      [`null.${name}`, texts[column] === null && "true"],
    ]),
  );

/** Filters that keep a row, and few others. */
export function filtersFinding(relation, row) {
  const texts = row.map((value, column) => {
    if (value === null) return null;
    const text = isUnknown(value) ? "" : textOf(value, relation.columns[column].type);
    return text.length > LONGEST_VALUE ? "" : text;
  });
  return filtersOf(relation, texts);
}
