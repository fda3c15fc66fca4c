// The versions, newest first, with what maintaining saved against rebuilding.

import { get } from "../data/api.js";
import { project } from "../data/project.js";
import { element } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { pager } from "../parts/pager.js";
import { delta, empty, heading, relationLink } from "../parts/pieces.js";
import { table } from "../parts/table.js";
import { counted, duration, moment } from "../parts/words.js";

const PAGE_SIZE = 50;
const MOST_RELATIONS = 6;
const HEADS = [
  ["th.number", "Version"],
  ["th", "When"],
  ["th", "Command"],
  ["th", "Changes"],
  ["th.number", "Computing"],
  ["th.number", "Rebuilding"],
  ["th.number", "Saved"],
];

export function historyView() {
  const area = element("div.stack");
  const pages = pager(() => refresh());

  const load = loader(
    area,
    ({ before }) => get("history", { before, limit: PAGE_SIZE }),
    (history) => {
      if (history.total === 0) return element("div.card", {}, empty("Nothing has been synced yet"));
      const heads = HEADS.map(([selector, name]) => element(selector, { scope: "col" }, name));
      const rows = history.versions.map(entry);
      return [
        totals(history),
        element(
          "section.card",
          {},
          element("div.scrolling", {}, table("table.report", "Versions", heads, rows)),
          pages.controls(counted(history.total, "version"), history.next),
        ),
      ];
    },
  );

  const refresh = () => load({ before: pages.start("all"), version: project.version });

  const note =
    "Times are for the derived results that each version reached, without reading sources or committing.";
  return {
    title: "History",
    element: element("div.screen.flowing", {}, heading("History", note), area),
    refresh,
  };
}

function totals({ timed, compute_ms, recompute_ms, saved_ms }) {
  const tile = (label, millis, note) =>
    element(
      "div.card.tile",
      {},
      element("span.muted", {}, label),
      element("strong", {}, duration(millis)),
      element("small.muted", {}, note),
    );
  return element(
    "div.tiles",
    {},
    tile("Time saved", saved_ms, "an estimate: rebuilding, less computing"),
    tile("Computing", compute_ms, `measured, over ${counted(timed, "version")}`),
    tile("Rebuilding instead", recompute_ms, "the planner's estimate for the same results"),
  );
}

function entry({ version, time, command, relations, compute_ms, recompute_ms, saved_ms }) {
  const unnamed = relations.length - MOST_RELATIONS;
  const changes = relations
    .slice(0, MOST_RELATIONS)
    .map((each) =>
      element("span.line", { title: each.strategy }, relationLink(each.name), delta(each)),
    );
  const timing = (millis) =>
    millis === null ? element("span.absent", {}, "not timed") : duration(millis);
  return element(
    "tr",
    {},
    element("td.number", {}, version),
    element("td.muted", {}, element("time", { datetime: time }, moment(time))),
    element("td", {}, element("span.chip", {}, command)),
    element(
      "td.wrapping",
      {},
      element(
        "div.facts",
        {},
        changes,
        unnamed > 0 && element("span.muted", {}, `and ${unnamed} more`),
      ),
    ),
    element("td.number", {}, timing(compute_ms)),
    element("td.number.muted", {}, timing(recompute_ms)),
    element(saved_ms > 0 ? "td.number.saved" : "td.number.muted", {}, timing(saved_ms)),
  );
}
