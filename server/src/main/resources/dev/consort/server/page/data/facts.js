// Rows as a rule writes them, which is how the server is told which row is meant.

const ESCAPES = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const NOT_FINITE = ["NaN", "Infinity", "-Infinity"];

/** The one column of a relation that was declared with none. */
const NO_COLUMNS = "holds?";

const QUOTED = /"(?:\\.|[^"\\])*"/g;
const PLAIN_NAME = /^(?:[\p{L}_][\p{L}\p{M}\p{Nd}_]*(?:\.(?=.)|$)){1,2}$/u;
const UNKNOWN_OR_QUOTED = new RegExp(`unknown\\((${QUOTED.source})\\)|${QUOTED.source}`, "g");
const UNKNOWN_PARTS = new RegExp(`${QUOTED.source}|\\?\\d+:|\\.1\\(|,`, "g");

export const isUnknown = (value) => value !== null && typeof value === "object";

function quoted(text) {
  const escaped = text.replace(
    /["\\\p{Cc}]/gu,
    (found) => ESCAPES[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escaped}"`;
}

/** The rule that made it and the values that it was made for, as in `?guess("Pan", 3)`. */
export function unknownLabel({ unknown }) {
  const respelt = (part) => ({ '"': part, "?": "?", ".": "(", ",": ", " })[part[0]];
  return `?${unknown.replace(UNKNOWN_PARTS, respelt)}`;
}

const unquoted = (text) => text.slice(1, -1).replace(/\\(["\\])/g, "$1");

/** A fact with its unknowns so labelled. It is for showing, while the server is sent the exact one. */
export const readable = (text) =>
  text.replace(UNKNOWN_OR_QUOTED, (whole, name) =>
    name ? unknownLabel({ unknown: unquoted(name) }) : whole,
  );

export const isNumeric = (type) =>
  /^(int|integer|smallint|bigint|float|real|numeric|decimal\(.*\))$/.test(type);

/** A value that is neither null nor an unknown, as a cell shows it and a filter takes it. */
export function textOf(value, type) {
  if (type === "timestamp") return value.replace("T", " ");
  if (type !== "timestamptz") return `${value}`;
  return value
    .replace("T", " ")
    .replace(/Z$/, "+00")
    .replace(/([+-]\d\d):00$/, "$1");
}

export function literal(value, type) {
  if (value === null) return "null";
  if (isUnknown(value)) return `unknown(${quoted(value.unknown)})`;
  if (isNumeric(type) || type === "bool") {
    return NOT_FINITE.includes(value) ? `to_float("${value}")` : String(value);
  }
  const text = quoted(textOf(value, type));
  return type === "date" || type === "timestamp" ? `${type}(${text})` : text;
}

/** A row that came as an object, in the order of its columns. What it lacks is undefined. */
export const valuesOf = (relation, row) =>
  relation.columns.map(({ name }) => (Object.hasOwn(row, name) ? row[name] : undefined));

/** An undefined value is a wildcard. */
export function fact({ name, columns }, values) {
  const spelt = columns[0].name === NO_COLUMNS ? [] : columns;
  const cells = spelt.map(({ type }, column) =>
    values[column] === undefined ? "_" : literal(values[column], type),
  );
  return `${PLAIN_NAME.test(name) ? name : quoted(name)}(${cells.join(", ")})`;
}

export function relationOfFact(text) {
  const name = text.trimStart();
  return name.startsWith('"') ? unquoted(name.match(QUOTED)[0]) : name.split("(", 1)[0].trim();
}

export const isPattern = (text) => /[(,:]\s*_\s*[,)]/.test(text.replace(QUOTED, '""'));
