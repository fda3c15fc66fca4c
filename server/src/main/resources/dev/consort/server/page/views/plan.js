// What a sync would do now, and the button that does it.

import { get } from "../data/api.js";
import { mayWrite, project, write } from "../data/project.js";
import { element } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { button, delta, empty, heading, relationLink } from "../parts/pieces.js";
import { table } from "../parts/table.js";
import { complain, tell } from "../parts/toasts.js";
import { duration } from "../parts/words.js";

const GROUPS = ["Definitions", "Data", "Downstream"];
const SIGNS = { added: ["+", "inserted"], removed: ["−", "deleted"] };

export function planView() {
  const area = element("div.stack");
  const load = loader(area, () => get("plan"), plan);
  let checks = 0;

  const refresh = () => load({ checks, version: project.version });

  function check() {
    checks++;
    return refresh();
  }

  async function sync() {
    try {
      const { version, elapsed_ms } = await write("sync", {});
      tell(`Synced: version ${version}, in ${duration(elapsed_ms)}.`);
    } catch (failure) {
      complain(failure);
    }
    await check();
  }

  const top = heading(
    "Plan",
    "What a sync would do with the files as they are now.",
    button("button", "Check again", check),
    mayWrite() && button("button.primary", "Sync", sync),
  );
  return { title: "Plan", element: element("div.screen.flowing", {}, top, area), refresh };
}

function plan({ relations }) {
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
  const { name, edit, reason, strategy, exact, edits, rewriting } = relation;
  const [sign, style] = SIGNS[edit] ?? ["~", "changed"];
  const details = [...edits, ...(strategy === "recompute" ? [] : rewriting)];
  return element(
    "tr",
    {},
    element(`td.sign.${style}`, {}, sign),
    element("td", {}, relationLink(name)),
    element(
      "td.wrapping",
      {},
      reason,
      details.map((text) => element("code.detail", {}, text)),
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
