// Rows that share a key, side by side, and the rejections that match nothing.

import { getLines } from "../data/api.js";
import { fact, literal, valuesOf } from "../data/facts.js";
import { mayDecide, project, relationNamed } from "../data/project.js";
import { code } from "../parts/code.js";
import { decisionButton } from "../parts/decisions.js";
import { element, replace } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { pager } from "../parts/pager.js";
import { empty, heading, peerChip, relationLink } from "../parts/pieces.js";
import { linkTo, linkToRelation } from "../parts/route.js";
import { shownValue } from "../parts/table.js";
import { counted } from "../parts/words.js";

const PAGE_SIZE = 25;
const MOST_SIDES = 20;
const STATUSES = [
  ["open", "Open", "open conflict"],
  ["settled", "Settled", "settled conflict"],
  ["stale", "Stale rejections", "stale rejection"],
];

export function conflictsView() {
  const tabs = element("nav.segments", { "aria-label": "Status" });
  const area = element("div.stack", { tabindex: -1 });
  let latest = {};
  const pages = pager(() => refresh(latest));

  const load = loader(
    area,
    ({ status, after }) => getLines("conflicts", { status, after, limit: PAGE_SIZE }),
    ({ lines, total, next }, { status }) => {
      const [, , noun] = STATUSES.find(([name]) => name === status);
      return total === 0
        ? element("div.card", {}, empty(`No ${noun}s`))
        : [
            lines.map(status === "stale" ? staleCard : conflictCard),
            pages.controls(counted(total, noun), next),
          ];
    },
  );

  function refresh(parameters) {
    latest = parameters;
    const { status = "open" } = parameters;
    replace(
      tabs,
      STATUSES.map((each) => tab(each, status)),
    );
    if (project.version === 0) return replace(area, empty("Nothing has been synced yet"));
    return load({ status, after: pages.start(status), version: project.version });
  }

  const note =
    "Rows that agree on a key and differ elsewhere. On a tie none stays until one is accepted.";
  return {
    title: "Conflicts",
    element: element("div.screen.flowing", {}, heading("Conflicts", note, tabs), area),
    refresh,
  };
}

function tab([status, label], chosen) {
  const href = linkTo("conflicts", { status });
  return element(
    "a.button",
    { href, "aria-current": status === chosen && "true", "data-key": status },
    label,
  );
}

function conflictCard({ relation: name, status, key, sides }) {
  const relation = relationNamed(name);
  const shown = sides.slice(0, MOST_SIDES);
  const keyText = relation.columns
    .filter((column) => Object.hasOwn(key, column.name))
    .map((column) => `${column.name} = ${literal(key[column.name], column.type)}`)
    .join(", ");
  const across = (selector, label, cell) =>
    element(
      selector,
      {},
      element("th", { scope: "row" }, label),
      shown.map((side) => element("td", {}, cell(side))),
    );
  const differs = ({ name: column }) =>
    new Set(sides.map(({ row }) => JSON.stringify(row[column]))).size > 1;

  return element(
    "article.card.conflict",
    { "aria-label": `${name} ${keyText}` },
    element(
      "header",
      {},
      element("h2", {}, relationLink(name), " ", code(keyText)),
      element(`span.chip.${status}`, {}, status),
    ),
    element(
      "div.scrolling",
      {},
      element(
        "table.sides",
        {},
        across("tr", "from", ({ peers }) =>
          element("span.line", {}, peers.filter(Boolean).map(peerChip)),
        ),
        relation.columns.map((column) =>
          across(differs(column) ? "tr.differs" : "tr", column.name, ({ row }) =>
            shownValue(row[column.name], column.type),
          ),
        ),
        across("tr", "outcome", (side) => sideControls(relation, side)),
      ),
    ),
    sides.length > shown.length &&
      element("p.note", {}, counted(sides.length - shown.length, "more row")),
  );
}

function sideControls(relation, { row, outcome }) {
  const why = fact(relation, valuesOf(relation, row));
  const verdicts = [outcome === "accepted" ? "forget" : "accept", "reject"];
  return element(
    "div.line",
    {},
    element(`span.chip.${outcome}`, {}, outcome),
    mayDecide(relation) && verdicts.map((verdict) => decisionButton(verdict, why)),
    element("a.button.quiet", { href: linkToRelation(relation.name, { why }) }, "Explain"),
  );
}

function staleCard({ relation: name, key }) {
  const relation = relationNamed(name);
  const pattern = fact(relation, valuesOf(relation, key));
  return element(
    "article.card",
    {},
    element(
      "header",
      {},
      code(`reject ${pattern}.`),
      element("span.muted", {}, "matches nothing"),
      mayDecide(relation) && decisionButton("forget", pattern),
    ),
  );
}
