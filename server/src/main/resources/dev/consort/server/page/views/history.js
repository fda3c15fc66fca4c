// The versions, newest first, with what maintaining saved against rebuilding.

import { get } from "../data/api.js";
import { readable } from "../data/facts.js";
import { project } from "../data/project.js";
import { element } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { pager } from "../parts/pager.js";
import { changedRelations, empty, heading, versionLink } from "../parts/pieces.js";
import { table } from "../parts/table.js";
import { clipped, counted, duration, moment } from "../parts/words.js";

const PAGE_SIZE = 50;
const MOST_RELATIONS = 6;
const MOST_CAUSES = 3;
const HEADS = [
  ["th.number", "Version"],
  ["th", "When"],
  ["th", "Who"],
  ["th", "Command"],
  ["th", "Changes"],
  ["th.number", "Computing"],
  ["th.number", "Rebuilding"],
  ["th.number", "Saved"],
];

export function historyView() {
  const area = element("div.stack");

  const load = loader(area, versions, draw);
  const refresh = ({ before }) => load({ before, id: project.id });

  const note =
    "Times are for the derived results that each version reached, without reading sources or committing.";
  return {
    title: "History",
    element: element("div.screen.flowing", {}, heading("History", note), area),
    refresh,
  };
}

/** A page whose versions have all gone gives way to the first. */
async function versions({ before }) {
  const [history, { tags }] = await Promise.all([
    get("history", { before, limit: PAGE_SIZE }),
    get("tags"),
  ]);
  return before && history.versions.length === 0 ? versions({}) : { history, tags };
}

function draw({ history, tags }) {
  const { total, versions, next, offset } = history;
  if (total === 0) return element("div.card", {}, empty("Nothing has been synced yet"));
  const heads = HEADS.map(([selector, name]) => element(selector, { scope: "col" }, name));
  const newer = { before: offset > PAGE_SIZE && versions[0].version + PAGE_SIZE + 1 };
  const page = {
    offset,
    total,
    size: versions.length,
    previous: offset > 0 && newer,
    next: next && { before: next },
  };
  const tagLinks = tags.map(({ name, version }) => versionLink(version, name));
  return [
    totals(history),
    tags.length > 0 && element("nav.facts", { "aria-label": "Tags" }, "Tags", tagLinks),
    element(
      "section.card",
      {},
      element("div.scrolling", {}, table("table.report", "Versions", heads, versions.map(entry))),
      pager("version", page),
    ),
  ];
}

function totals({ timed, compute_ms, recompute_ms, saved_ms }) {
  const tile = (label, millis, note, style = "") =>
    element(
      "div.card.tile",
      {},
      element("span.muted", {}, label),
      element(`strong.${style}`, {}, duration(millis)),
      element("small.muted", {}, note),
    );
  return element(
    "div.tiles",
    {},
    tile("Time saved", saved_ms, "an estimate: rebuilding, less computing", tone(saved_ms)),
    tile("Computing", compute_ms, `measured, over ${counted(timed, "version")}`),
    tile("Rebuilding instead", recompute_ms, "the planner's estimate for the same results"),
  );
}

const tone = (saved) => (saved > 0 ? "saved" : saved < 0 ? "lost" : "muted");

function entry(line) {
  const { version, time, author, command, tags, compute_ms, recompute_ms, saved_ms } = line;
  const timing = (millis) =>
    millis === null ? element("span.absent", {}, "not timed") : duration(millis);
  const chips = tags.map((tag) => element("span.chip.tag", {}, tag));
  return element(
    "tr",
    {},
    element("td.number", {}, chips, " ", versionLink(version, `${version}`)),
    element("td.muted", {}, element("time", { datetime: time }, moment(time))),
    element("td", {}, author),
    element("td", {}, element("span.chip", {}, command)),
    element(
      "td.wrapping",
      {},
      changedRelations(line.relations, MOST_RELATIONS, version),
      causes(line),
    ),
    element("td.number", {}, timing(compute_ms)),
    element("td.number.muted", {}, timing(recompute_ms)),
    element(`td.number.${tone(saved_ms)}`, {}, timing(saved_ms)),
  );
}

function causes({ version, definitions, decisions, publications }) {
  const all = [
    ...[...Map.groupBy(definitions, ({ change }) => change)].map(
      ([change, group]) => `${change} ${group.map(({ name }) => name || "policies").join(", ")}`,
    ),
    ...decisions.map(({ change, text }) => (change === "added" ? text : `withdrew ${text}`)),
    ...publications.map(({ peer, after }) => `took publication ${after} of ${peer}`),
  ];
  return [
    all
      .slice(0, MOST_CAUSES)
      .map((text) => element("code.detail", {}, clipped(readable(text), 200))),
    all.length > MOST_CAUSES && versionLink(version, `and ${all.length - MOST_CAUSES} more`),
  ];
}
