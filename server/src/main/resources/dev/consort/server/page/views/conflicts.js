// Rows that share a key, and the decisions that match nothing.

import { ask, getLines } from "../data/api.js";
import {
  allPeers,
  asOf,
  barToDeciding,
  barToWriting,
  project,
  relationNamed,
} from "../data/project.js";
import { decide, decisionText, withdrawal } from "../parts/decisions.js";
import { menu } from "../parts/dialog.js";
import { element, replace, update } from "../parts/dom.js";
import { exportMenu } from "../parts/export.js";
import { loader } from "../parts/loader.js";
import { numberedPages } from "../parts/pager.js";
import { button, empty, heading, searchBox, showText } from "../parts/pieces.js";
import { adjust, changing, visit } from "../parts/route.js";
import { complain } from "../parts/toasts.js";
import { counted, grouped } from "../parts/words.js";
import { conflictCard, factOfSide } from "./conflict.js";

const MOST_AT_ONCE = 10_000;
const STATUSES = [
  ["open", "Open", "open conflict"],
  ["settled", "Settled", "settled conflict"],
  ["stale", "Stale decisions", "stale decision"],
];
const pages = numberedPages("page", 25);

export function conflictsView() {
  const note = element("span");
  const tabs = element("nav.segments", { "aria-label": "Status" });
  const area = element("div.stack", { tabindex: -1 });
  const bar = element("div.card.chosen", { hidden: true });
  const input = searchBox("Search the conflicts", "Search the values", (search) =>
    adjust({ search, ...pages.first }),
  );
  const onchange = ({ target }) => visit({ relation: target.value, ...pages.first });
  const relations = element("select", { "aria-label": "Relation", onchange });
  const settling = menu("Settle all", () =>
    allPeers().map((peer) => [`For ${peer}`, () => settleFor(peer, asked).catch(complain)]),
  );
  settling.hidden = true;
  const exporting = exportMenu("the conflicts", () => ({
    name: "conflicts",
    fetch: (format) => ask("conflicts", { ...asked, ...format }),
  }));
  // The row that has been ticked in each conflict, on any page, and the conflicts shown in full.
  const memory = { chosen: new Map(), unfolded: new Set(), onChoice: showChosen };
  let asked = null;

  async function conflicts({ wanted, limit, after }) {
    const page = await getLines("conflicts", { ...wanted, limit, after });
    return pages.leavesEmpty(after, page.total) ? null : page;
  }

  function draw({ lines, total }, { wanted: { status, search, relation }, after }) {
    const [, , kind] = STATUSES.find(([name]) => name === status);
    const noun = search || relation ? `matching ${kind}` : kind;
    settling.hidden = total === 0 || status !== "open" || Boolean(barToWriting());
    if (total === 0) return element("div.card", {}, empty(`No ${noun}s`));
    return [
      lines.map((line) => (status === "stale" ? staleCard(line) : conflictCard(line, memory))),
      pages.controls(noun, after, total),
    ];
  }

  const load = loader(area, conflicts, draw, () => settling.toggleAttribute("hidden", true));

  function showChosen() {
    const rows = [...memory.chosen.values()];
    for (const box of area.querySelectorAll("[type=checkbox]"))
      box.checked = rows.includes(box.value);
    bar.hidden = rows.length === 0;
    replace(
      bar,
      element("span", { role: "status" }, `${counted(rows.length, "row")} chosen`),
      button("button", "Clear", clear),
      button("button.primary.accept", "Accept the chosen", () =>
        decide("accept", rows, { onDone: clear }),
      ),
    );
  }

  function clear() {
    memory.chosen.clear();
    showChosen();
  }

  function refresh(parameters) {
    const { status = "open", search, relation, at } = parameters;
    if (at !== asked?.at) clear();
    asked = { status, search, relation, at };
    update(note, barToWriting() ?? "On a tie none stays until one is accepted.");
    update(
      tabs,
      STATUSES.map((each) => tab(each, status)),
    );
    showText(input, search);
    update(relations, options());
    relations.value = relation ?? "";
    if (project.version === 0) return update(area, empty("Nothing has been synced yet"));
    return load({ wanted: asked, ...pages.window(parameters), ...asOf() });
  }

  const top = heading("Conflicts", ["Rows that agree on a key and differ elsewhere. ", note], tabs);
  const tools = element("div.controls.tools", {}, input, relations, settling, exporting);
  const screen = element("div.screen.flowing", {}, top, tools, area, bar);
  return { title: "Conflicts", element: screen, refresh };
}

const options = () => [
  element("option", { value: "" }, "All relations"),
  project.relations
    .filter(({ kind }) => kind !== "view")
    .map(({ name }) => element("option", {}, name)),
];

const tab = ([status, label], chosen) =>
  element(
    "a.button",
    {
      ...changing({ status, ...pages.first }),
      "aria-current": status === chosen && "true",
      "data-key": status,
    },
    label,
  );

/** In each conflict that is asked for, on all pages, accepts the one row that a peer claims. */
async function settleFor(peer, asked) {
  const { lines, total } = await getLines("conflicts", { ...asked, limit: MOST_AT_ONCE });
  const rows = lines.flatMap((conflict) => {
    const claims = conflict.sides.filter((side) => side.claimed_by.includes(peer));
    const isOurs = !barToDeciding(relationNamed(conflict.relation));
    return isOurs && claims.length === 1 ? [factOfSide(conflict, claims[0])] : [];
  });
  if (rows.length === 0)
    throw new Error(`${peer} claims exactly one row in none of these conflicts`);
  const left = total - rows.length;
  const words = `These are the rows that ${peer} claims. Conflicts that stay open: ${grouped(left)}.`;
  decide("accept", rows, { remark: element("p.muted", {}, words) });
}

const staleCard = ({ relation, decision }) =>
  element(
    "article.card",
    {},
    element(
      "header",
      {},
      decisionText(decision),
      element(
        "span.muted",
        {},
        decision.verdict === "accept" ? "has no support" : "matches nothing",
      ),
      !barToDeciding(relationNamed(relation)) && withdrawal(decision),
    ),
  );
