// One SQL query over the latest version.

import { post } from "../data/api.js";
import { project } from "../data/project.js";
import { element } from "../parts/dom.js";
import { heading } from "../parts/pieces.js";
import { cells, columnHead, table } from "../parts/table.js";
import { trial } from "../parts/trial.js";
import { counted } from "../parts/words.js";

export function queryView() {
  const name = project.relations.at(-1)?.name;
  const example = name ? `SELECT * FROM ${name}` : "SELECT 1";
  const form = trial(
    "Run",
    { sql: { label: "SQL", rows: 6, example } },
    (texts) => post("query", texts),
    answer,
  );
  const top = heading(
    "Query",
    "A SELECT over the sources, relations and views. It changes nothing.",
  );
  return { title: "Query", element: element("div.screen.flowing", {}, top, form), refresh() {} };
}

function answer({ columns, rows, cut }) {
  const heads = columns.map((column) => columnHead(column));
  const lines = rows.map((values) => element("tr", {}, cells(columns, values)));
  const size = counted(rows.length, "row");
  return element(
    "section.card",
    {},
    element("header", {}, element("h2", {}, cut ? `The first ${size}` : size)),
    element("div.scrolling", {}, table("table.data", "Answer", heads, lines)),
  );
}
