// A relation's rows, a page at a time. The server searches and sorts them.

import { getLines, relationPath } from "../data/api.js";
import { fact, valuesOf } from "../data/facts.js";
import { project } from "../data/project.js";
import { element, inList, replace, roving } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { pager } from "../parts/pager.js";
import { empty, searchBox, showText } from "../parts/pieces.js";
import { adjust, visit } from "../parts/route.js";
import { cells, columnHead, columnLabel, table } from "../parts/table.js";
import { counted } from "../parts/words.js";

const PAGE_ROWS = 100;

/** `onEnter` is called when a row is chosen by keyboard. */
export function rowsCard(onEnter) {
  const input = searchBox("Search the rows", "Search the rows", (search) => adjust({ search }));
  const area = element("div.scrolling");
  const footer = element("div");
  let latest = null;
  let pageInView = null;
  const pages = pager(() => refresh(...latest));

  const load = loader(
    area,
    ({ name, search, sort, after }) =>
      getLines(`${relationPath(name)}/rows`, { search, sort, after, limit: PAGE_ROWS }),
    ({ lines, total, next }, question) => {
      const { search, sort, after } = question;
      replace(footer, pages.controls(counted(total, search ? "matching row" : "row"), next));
      if (pageInView !== `${search} ${sort} ${after}`) area.scrollTop = 0;
      pageInView = `${search} ${sort} ${after}`;
      return lines.length > 0
        ? grid(question, lines)
        : empty(search ? "No row matches" : "No rows");
    },
  );

  async function refresh(relation, parameters) {
    const isNewChoice = parameters.why !== latest?.[1].why;
    latest = [relation, parameters];
    const { name, columns } = relation;
    const { search = "", sort = "", why } = parameters;
    showText(input, search);
    const after = pages.start(JSON.stringify([columns, search, sort]));
    await load({ name, columns, search, sort, after, version: project.version });
    for (const row of area.querySelectorAll("tbody tr")) {
      row.ariaSelected = String(row.dataset.key === why);
    }
    if (isNewChoice)
      area.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  const focus = () => area.querySelector("tr[tabindex='0']")?.focus();

  const explain = (row) => visit({ why: row.dataset.key, all: "" });

  roving(area, "tbody tr", inList);
  area.addEventListener("click", ({ target }) => {
    const row = target.closest("tbody tr");
    if (row && getSelection().isCollapsed) explain(row);
  });
  area.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Enter" || !target.matches("tbody tr")) return;
    explain(target);
    onEnter();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    focus();
  });

  const hint = element("span.muted", {}, "Choose a row to see why it is there");
  const header = element("header", {}, element("h2", {}, "Rows"), hint, input);
  return { element: element("section.card.rows", {}, header, area, footer), refresh, focus };
}

function grid(relation, lines) {
  const rows = lines.map((line, index) => {
    const values = valuesOf(relation, line);
    const attributes = { tabindex: index === 0 ? 0 : -1, "data-key": fact(relation, values) };
    return element("tr", attributes, cells(relation.columns, values));
  });
  const heads = relation.columns.map((column) => sortingHead(column, relation.sort));
  const made = table("table.data.choosable", `Rows of ${relation.name}`, heads, rows);
  made.role = "grid";
  return made;
}

function sortingHead(column, sort) {
  const [up, down] = [column.name, `-${column.name}`];
  const order = (sort === up && "ascending") || (sort === down && "descending");
  const onclick = () => adjust({ sort: sort === up ? down : up });
  const control = element("button", { onclick, "data-key": up }, columnLabel(column));
  return columnHead(column, control, { "aria-sort": order });
}
