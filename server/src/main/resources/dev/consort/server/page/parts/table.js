// Rows of data as a table. What is no part of a value or a name is drawn by the style sheet, so
// that copying a selection leaves it behind.

import { isNumeric, isUnknown, textOf, unknownLabel } from "../data/facts.js";
import { openDialog } from "./dialog.js";
import { element } from "./dom.js";
import { copyText } from "./export.js";
import { button, problems } from "./pieces.js";
import { clipped } from "./words.js";

const LONGEST_CELL = 500;

/** A text with more characters, or with several lines, may not fit its cell. */
const LONGEST_PLAIN = 40;

const alignment = (type) => (isNumeric(type) ? "number" : "");

/** Null, an unknown and the empty text each look like nothing else. */
export function shownValue(value, type) {
  if (value === null) return element("span.absent", { "data-mark": "null" });
  if (value === "") return element("span.absent", { "data-mark": "empty" });
  if (isUnknown(value)) return element("span.unknown", { title: unknownLabel(value) }, "unknown");
  return clipped(textOf(value, type), LONGEST_CELL);
}

/** The same, and for a long value a button that shows it in full. */
export function readableValue(value, { name, type }) {
  const shown = shownValue(value, type);
  if (typeof shown !== "string" || (shown.length <= LONGEST_PLAIN && !shown.includes("\n"))) {
    return shown;
  }
  const open = button("button.quiet", "", () => showInFull(name, textOf(value, type)), {
    "aria-label": `Read ${name} in full`,
    "data-mark": "more",
  });
  return element("span.long", {}, element("span", {}, shown), open);
}

function showInFull(name, text) {
  const outcome = element("span.muted", { role: "status" });
  const copy = () =>
    copyText(text).then(
      () => outcome.replaceChildren("Copied"),
      (failure) => outcome.replaceChildren(problems(failure)),
    );
  openDialog(
    name,
    element("div.scrolling.padded", { tabindex: 0 }, element("code.source-text", {}, text)),
    element("footer", {}, outcome, button("button", "Copy", copy)),
  );
}

export const cells = (columns, values) =>
  columns.map((column, index) =>
    element(`td.${alignment(column.type)}`, {}, readableValue(values[index], column)),
  );

export const columnLabel = ({ name, type }) => [name, element("small", { "data-mark": type })];

export const columnHead = (column, content = columnLabel(column), attributes = {}) =>
  element(`th.${alignment(column.type)}`, { scope: "col", ...attributes }, content);

export const table = (selector, label, heads, rows) =>
  element(
    selector,
    { "aria-label": label },
    element("thead", {}, element("tr", {}, heads)),
    element("tbody", {}, rows),
  );
