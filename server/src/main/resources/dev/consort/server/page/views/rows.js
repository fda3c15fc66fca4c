// A relation's rows, a page at a time. The server searches, filters and sorts them.

import { ask, getLines, isPassing, relationPath } from "../data/api.js";
import { fact, valuesOf } from "../data/facts.js";
import { filteredValues, filtersOf, isFilter } from "../data/filters.js";
import { asOf } from "../data/project.js";
import { element, inList, replace, roving, update } from "../parts/dom.js";
import { exportMenu } from "../parts/export.js";
import { loader } from "../parts/loader.js";
import { pager } from "../parts/pager.js";
import { button, empty, searchBox, showText } from "../parts/pieces.js";
import { adjust, asking, visit } from "../parts/route.js";
import { cells, columnHead, columnLabel, table } from "../parts/table.js";
import { tell } from "../parts/toasts.js";
import { clipped } from "../parts/words.js";
import { askForAbsentRow, askForFilters, FIRST_PAGE } from "./values.js";

const PAGE_ROWS = 100;

/** `onEnter` is called when a row is chosen by keyboard. */
export function rowsCard(onEnter) {
  const input = searchBox("Search the rows", "Search the rows", (search) =>
    adjust({ search, ...FIRST_PAGE }),
  );
  const chips = element("div.filters");
  const area = element("div.scrolling");
  const footer = element("div");
  let asked = null;
  let chosen = null;
  let pageInView = null;

  const load = loader(area, pageOf, draw, () => replace(footer));

  function draw({ lines, total, offset, previous, next }, { relation, wanted, position }) {
    const isNarrowed = Object.entries(wanted).some(([name, value]) => name !== "sort" && value);
    const page = {
      offset,
      total,
      size: lines.length,
      previous: previous && { after: "", before: previous },
      next: next && { after: next, before: "" },
    };
    const hint = total > 0 && "Choose a row to see why it is there";
    replace(footer, pager(isNarrowed ? "matching row" : "row", page, hint));
    const place = JSON.stringify([wanted, position]);
    if (pageInView !== place) area.scrollTop = 0;
    pageInView = place;
    if (lines.length > 0) return grid(relation, wanted.sort, lines);
    const whyNot = button("button", "Ask why it is absent", () => askForAbsentRow(relation));
    return isNarrowed ? empty("No row matches", whyNot) : empty("No rows");
  }

  async function refresh({ name, columns }, parameters) {
    const relation = { name, columns };
    const { search, sort, after, before, why } = parameters;
    if (dropsLostColumns(relation, parameters)) return;
    const texts = filteredValues(relation, parameters);
    showText(input, search);
    update(chips, filterChips(relation, texts));
    const wanted = { search, sort, ...filtersOf(relation, texts) };
    asked = { relation, wanted, position: { after, before }, ...asOf() };
    await load(asked);
    for (const row of area.querySelectorAll("tbody tr")) {
      row.ariaSelected = String(row.dataset.key === why);
    }
    if (why !== chosen) reveal(area.querySelector("[aria-selected=true]"));
    chosen = why;
  }

  /** It scrolls the table alone, since the page may have moved on to the explanation. */
  function reveal(row) {
    if (!row) return;
    const [{ top, bottom, height }, frame] = [row, area].map((it) => it.getBoundingClientRect());
    if (top < frame.top + height || bottom > frame.bottom) {
      area.scrollTop += top - frame.top - frame.height / 2;
    }
  }

  const focus = () => area.querySelector("tr[tabindex='0']")?.focus();

  const explain = (row) => visit(asking(row.dataset.key));

  roving(area, "tbody tr", inList);
  area.addEventListener("click", ({ target }) => {
    const row = !target.closest("button") && target.closest("tbody tr");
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

  const header = element(
    "header",
    {},
    element("h2", {}, "Rows"),
    element(
      "div.controls",
      {},
      input,
      button("button", "Filter", () => askForFilters(asked.relation)),
      exportMenu("the rows", () => ({
        name: asked.relation.name,
        fetch: (format) => ask(pathOf(asked), { ...asked.wanted, at: asked.at, ...format }),
      })),
    ),
  );
  const card = element("section.card.rows", { "aria-label": "Rows" }, header, chips, area, footer);
  return { element: card, refresh, focus };
}

const pathOf = ({ relation }) => `${relationPath(relation.name)}/rows`;

/** A page whose rows have gone gives way to the last, and one that cannot be found to the first. */
async function pageOf(question) {
  const { wanted, position, at } = question;
  const from = (start) => getLines(pathOf(question), { ...wanted, ...start, at, limit: PAGE_ROWS });
  if (!position.after && !position.before) return from({});
  let page;
  try {
    page = await from(position);
  } catch (failure) {
    if (isPassing(failure)) throw failure;
    return from({});
  }
  return page.lines.length === 0 && page.previous ? from({ before: page.previous }) : page;
}

/** An edit, or another version, may lack a column that the address names. Says whether it did. */
function dropsLostColumns(relation, parameters) {
  const filters = filtersOf(relation, []);
  const orders = relation.columns.flatMap(({ name }) => [name, `-${name}`]);
  const lost = Object.keys(parameters).filter((name) =>
    name === "sort" ? !orders.includes(parameters.sort) : isFilter(name) && !(name in filters),
  );
  if (lost.length === 0) return false;
  if (lost.some(isFilter)) tell(`A filter was dropped, since ${relation.name} lacks its column.`);
  adjust({ ...Object.fromEntries(lost.map((name) => [name, ""])), ...FIRST_PAGE });
  return true;
}

const filterChips = ({ columns }, texts) =>
  columns.map(({ name }, column) => {
    const text = texts[column];
    if (text === undefined) return null;
    const label = text === null ? `${name} is null` : `${name} = ${clipped(text, 40)}`;
    const remove = () => visit({ [`is.${name}`]: "", [`null.${name}`]: "", ...FIRST_PAGE });
    return button("button.removable", label, remove, { "aria-label": `Remove ${label}` });
  });

function grid(relation, sort, lines) {
  const rows = lines.map((line, index) => {
    const values = valuesOf(relation, line);
    const attributes = { tabindex: index === 0 ? 0 : -1, "data-key": fact(relation, values) };
    return element("tr", attributes, cells(relation.columns, values));
  });
  const heads = relation.columns.map((column) => sortingHead(column, sort));
  const made = table("table.data.choosable", `Rows of ${relation.name}`, heads, rows);
  made.role = "grid";
  return made;
}

function sortingHead(column, sort) {
  const [up, down] = [column.name, `-${column.name}`];
  const order = (sort === up && "ascending") || (sort === down && "descending");
  const onclick = () => adjust({ sort: sort === up ? down : up, ...FIRST_PAGE });
  const control = element("button", { onclick, "data-key": up }, columnLabel(column));
  return columnHead(column, control, { "aria-sort": order });
}
