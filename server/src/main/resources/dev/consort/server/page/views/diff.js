// The rows that the latest version changed in a relation.

import { get, getLines, relationPath } from "../data/api.js";
import { valuesOf } from "../data/facts.js";
import { project } from "../data/project.js";
import { element, replace } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { delta } from "../parts/pieces.js";
import { cells, columnHead, table } from "../parts/table.js";
import { grouped } from "../parts/words.js";

const MOST_ROWS = 100;

export function diffCard() {
  const area = element("div.scrolling", { tabindex: 0 });
  const totals = element("span.line.muted");

  const load = loader(
    area,
    async ({ name }) => {
      const { lines } = await getLines(`${relationPath(name)}/diff`, { limit: MOST_ROWS });
      const history = lines.length === 0 && (await get("history", { relation: name, limit: 1 }));
      return { lines, last: history?.versions?.[0] };
    },
    ({ lines, last }, { columns }) =>
      lines.length === 0
        ? unchanged(last)
        : [
            byColumns(lines).map((part) => changes(part, columns)),
            lines.length >= MOST_ROWS &&
              element("p.note", {}, `Only the first ${MOST_ROWS} are shown.`),
          ],
  );

  function refresh(relation) {
    replace(totals, delta(relation), `version ${project.version}`);
    return load({ name: relation.name, columns: relation.columns, version: project.version });
  }

  const header = element("header", {}, element("h2", {}, "Latest diff"), totals);
  return {
    element: element("section.card", { "aria-label": "Latest diff" }, header, area),
    refresh,
  };
}

const unchanged = (last) =>
  element(
    "p.note",
    {},
    "The latest version changed no row here.",
    last && [` Version ${last.version} did: `, delta(last.relations[0])],
  );

/** An edit of the columns removes the rows under the old ones, and adds them under the new. */
const byColumns = (lines) => [...Map.groupBy(lines, ({ row }) => Object.keys(row).join()).values()];

function changes(lines, declared) {
  const names = Object.keys(lines[0].row);
  const isPresent =
    names.length === declared.length && declared.every(({ name }) => names.includes(name));
  const columns = isPresent ? declared : names.map((name) => ({ name, type: "" }));
  const rows = lines.map(({ weight, row }) => {
    const copies = Math.abs(weight) > 1 ? grouped(Math.abs(weight)) : "";
    return element(
      weight > 0 ? "tr.inserted" : "tr.deleted",
      {},
      element("td.sign", {}, (weight > 0 ? "+" : "−") + copies),
      cells(columns, valuesOf({ columns }, row)),
    );
  });
  const heads = [
    element("th.sign", { scope: "col", "aria-label": "Change" }),
    columns.map((column) => columnHead(column, column.name)),
  ];
  return table("table.data", "Changed rows", heads, rows);
}
