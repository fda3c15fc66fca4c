// Rows of data as a table.

import { isUnknown } from "../data/facts.js";
import { element } from "./dom.js";
import { clipped } from "./words.js";

const LONGEST_CELL = 500;

const alignment = (type) => (/^(int|float|decimal)/.test(type) ? "number" : "");

/** Null, an unknown and the empty text each look like nothing else. */
export function shownValue(value, type) {
  if (value === null) return element("span.absent", {}, "null");
  if (value === "") return element("span.absent", {}, "empty");
  if (isUnknown(value)) return element("span.unknown", { title: value.unknown }, "unknown");
  return type === "timestamp" ? value.replace("T", " ") : clipped(String(value), LONGEST_CELL);
}

export const cells = (columns, values) =>
  columns.map(({ type }, column) =>
    element(`td.${alignment(type)}`, {}, shownValue(values[column], type)),
  );

export const columnLabel = ({ name, type }) => [name, element("small", {}, type)];

export const columnHead = (column, content = columnLabel(column), attributes = {}) =>
  element(`th.${alignment(column.type)}`, { scope: "col", ...attributes }, content);

export const table = (selector, label, heads, rows) =>
  element(
    selector,
    { "aria-label": label },
    element("thead", {}, element("tr", {}, heads)),
    element("tbody", {}, rows),
  );
