// One SQL query over a version. The address holds the query that was last run.

import { post, send } from "../data/api.js";
import { project } from "../data/project.js";
import { element, update } from "../parts/dom.js";
import { exportMenu } from "../parts/export.js";
import { heading, versionLink } from "../parts/pieces.js";
import { visit } from "../parts/route.js";
import { cells, columnHead, table } from "../parts/table.js";
import { trial } from "../parts/trial.js";
import { counted } from "../parts/words.js";

export function queryView() {
  const age = element("span.line");
  const form = trial("Run", { sql: { label: "SQL", rows: 6, example: example() } }, run);
  let asked = {};
  let answered = null;

  async function run({ sql }, signal) {
    const { at } = project;
    asked = { sql, at };
    visit({ sql });
    const answer = await post("query", { sql, at }, signal);
    answered = answer.version;
    showAge();
    return answerCard(sql, answer, age);
  }

  function showAge() {
    const isOld = answered < project.version;
    update(
      age,
      element("span.muted", {}, "of ", versionLink(answered)),
      isOld && element("span.chip.open", {}, `now ${project.version}: run it again`),
    );
  }

  function refresh({ sql, at }) {
    showAge();
    if (sql && (sql !== asked.sql || at !== asked.at)) form.runWith({ sql });
  }

  const top = heading(
    "Query",
    "A SELECT over the sources, relations and views. It changes nothing.",
  );
  const screen = element("div.screen.flowing", {}, top, form.element);
  return { title: "Query", element: screen, refresh, leave: form.cancel };
}

function example() {
  const name = project.relations.at(-1)?.name;
  if (!name) return "SELECT 1";
  return `SELECT * FROM ${/^[a-z_][\w.]*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`}`;
}

function answerCard(sql, { columns, rows, cut, version }, age) {
  const heads = columns.map((column) => columnHead(column));
  const lines = rows.map((values) => element("tr", {}, cells(columns, values)));
  const size = counted(rows.length, "row");
  // The file is of the version on screen, even if there have been others since.
  const fetch = (format) => send("POST", "query", { sql, at: String(version), ...format });
  return element(
    "section.card",
    {},
    element(
      "header",
      {},
      element("h2", {}, cut ? `The first ${size}` : size),
      age,
      exportMenu("the whole answer", () => ({ name: "query", fetch })),
    ),
    element("div.scrolling", {}, table("table.data", "Answer", heads, lines)),
  );
}
