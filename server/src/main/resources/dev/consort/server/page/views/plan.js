// What a sync would do now, and the button that does it.

import { ask, jsonOf } from "../data/api.js";
import { barToWriting, project, write } from "../data/project.js";
import { changedText } from "../parts/changes.js";
import { author, tellOutcome } from "../parts/confirm.js";
import { element } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { button, delta, empty, heading, relationLink } from "../parts/pieces.js";
import { table } from "../parts/table.js";
import { complain } from "../parts/toasts.js";
import { duration } from "../parts/words.js";

const GROUPS = ["Definitions", "Data", "Downstream"];
const SIGNS = { added: ["+", "inserted"], removed: ["−", "deleted"] };

export function planView() {
  const area = element("div.stack");
  const syncing = button("button.primary", "Sync", sync, { disabled: "" });
  let onScreen = null;
  let checks = 0;

  /** The button does the plan that is on the screen, and the server refuses any other. */
  function offer(digest) {
    [onScreen, syncing.disabled] = [digest, !digest];
  }

  function draw({ digest, ...answer }) {
    offer(digest);
    return plan(answer);
  }

  const load = loader(area, planOfFiles, draw, () => offer(null));

  const refresh = () => load({ checks, id: project.id });

  function check() {
    checks++;
    return refresh();
  }

  async function sync() {
    try {
      const report = await write("POST", "sync", { plan: onScreen, author: author() });
      tellOutcome(`Synced in ${duration(report.elapsed_ms)}`, report);
    } catch (failure) {
      complain(failure);
    }
    await check();
  }

  const top = heading(
    "Plan",
    ["What a sync would do with the files as they were last checked. ", barToWriting()],
    button("button", "Check again", check),
    !barToWriting() && syncing,
  );
  return { title: "Plan", element: element("div.screen.flowing", {}, top, area), refresh };
}

async function planOfFiles() {
  const response = await ask("plan");
  return { ...(await jsonOf(response)), digest: response.headers.get("Consort-Plan") };
}

function plan({ relations, edits = [] }) {
  const signed = (sign) =>
    edits
      .filter((edit) => edit.startsWith(sign))
      .map((edit) => edit.slice(2))
      .join("\n");
  return [
    edits.length > 0 &&
      element(
        "section.card",
        {},
        element("header", {}, element("h2", {}, "Preferences, peers and functions")),
        element("div.padded", {}, changedText(signed("-"), signed("+"))),
      ),
    relationsCard(relations),
  ];
}

function relationsCard(relations) {
  const touched = relations.filter((each) => each.edit !== "none" || each.strategy !== "unchanged");
  if (touched.length === 0) return element("div.card", {}, empty("No rows would change"));
  const [added, removed] = ["added", "removed"].map(
    (edit) => touched.filter((each) => each.edit === edit).length,
  );
  const groups = Map.groupBy(touched, group);
  const heads = ["", "Relation", "Why", "Strategy", "Estimate", "Rows"].map((name) =>
    element("th", { scope: "col" }, name),
  );
  const rows = GROUPS.filter((name) => groups.has(name)).map((name) => [
    element("tr.group", {}, element("th", { colspan: heads.length, scope: "rowgroup" }, name)),
    groups.get(name).map(entry),
  ]);
  const totals =
    `${added} to add, ${touched.length - added - removed} to change, ` +
    `${removed} to remove, ${relations.length - touched.length} unchanged`;
  return element(
    "section.card",
    {},
    element("header", {}, element("h2", {}, totals)),
    element("div.scrolling", {}, table("table.report", "Plan", heads, rows)),
  );
}

function group({ edit, strategy }) {
  if (edit !== "none") return "Definitions";
  return strategy === "load" ? "Data" : "Downstream";
}

function entry(relation) {
  const { name, edit, reason, strategy, exact, before, after, rewriting } = relation;
  const [sign, style] = SIGNS[edit] ?? ["~", "changed"];
  const details = strategy === "recompute" ? [] : rewriting;
  return element(
    "tr",
    {},
    element(`td.sign.${style}`, {}, sign),
    element("td", {}, relationLink(name)),
    element(
      "td.wrapping",
      {},
      reason,
      Boolean(before || after) && changedText(before, after),
      details.length > 0 &&
        element(
          "details",
          {},
          element("summary.muted", {}, "How it is computed from what is stored"),
          details.map((text) => element("code.detail", {}, text)),
        ),
    ),
    element("td", {}, edit !== "removed" && element("span.chip", {}, strategy)),
    element("td", {}, estimate(relation)),
    element("td", {}, exact && delta(relation)),
  );
}

function estimate({ strategy, incremental_ms: incremental, recompute_ms: recompute }) {
  if (strategy === "load" || strategy === "unchanged") return null;
  const [chosen, other, how] =
    strategy === "recompute"
      ? [recompute, incremental, "to maintain"]
      : [incremental, recompute, "to recompute"];
  return [
    duration(chosen),
    other !== null && element("span.muted", {}, ` against ${duration(other)} ${how}`),
  ];
}
