// Rows as a rule writes them, which is how the server is told which row is meant.

const ESCAPES = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const NOT_FINITE = ["NaN", "Infinity", "-Infinity"];

export const isUnknown = (value) => value !== null && typeof value === "object";

function quoted(text) {
  const escaped = text.replace(
    /["\\\p{Cc}]/gu,
    (found) => ESCAPES[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escaped}"`;
}

export function literal(value, type) {
  if (value === null) return "null";
  if (isUnknown(value)) return `unknown(${quoted(value.unknown)})`;
  if (type === "text") return quoted(value);
  if (type === "date") return `date("${value}")`;
  if (type === "timestamp") return `timestamp("${value.replace("T", " ")}")`;
  return NOT_FINITE.includes(value) ? `to_float("${value}")` : String(value);
}

/** A row that came as an object, in the order of its columns. What it lacks is undefined. */
export const valuesOf = (relation, row) =>
  relation.columns.map(({ name }) => (Object.hasOwn(row, name) ? row[name] : undefined));

/** An undefined value is a wildcard. */
export function fact(relation, values) {
  const cells = relation.columns.map(({ type }, column) =>
    values[column] === undefined ? "_" : literal(values[column], type),
  );
  return `${relation.name}(${cells.join(", ")})`;
}

export const relationOfFact = (text) => text.split("(", 1)[0].trim();
