// Every relation, with what it is made from on its left.

import { project } from "../data/project.js";
import { select } from "../data/selection.js";
import { stallOf } from "../data/status.js";
import { graph } from "../graph/graph.js";
import { element, replace } from "../parts/dom.js";
import {
  delta,
  empty,
  heading,
  kindMark,
  peerChip,
  searchBox,
  showText,
  stalledChip,
} from "../parts/pieces.js";
import { adjust, linkTo, linkToRelation } from "../parts/route.js";
import { counted, short } from "../parts/words.js";

const COLUMN_GAP = 56;
const MOST_PEERS = 3;

export function lineageView() {
  const picture = graph("Lineage graph", COLUMN_GAP);
  const summary = element("span", { role: "status" });
  const area = element("section.card.fill");
  const input = searchBox("Filter", "Filter, as in +name+", (filter) => adjust({ filter }));
  const legend = ["source", "relation", "view"].map((kind) =>
    element("span.legend", {}, kindMark(kind), kind),
  );
  let drawn = null;

  function refresh({ filter = "" }) {
    showText(input, filter);
    const stalled = project.relations.map(({ name }) => stallOf(name)?.version);
    const wanted = JSON.stringify([project.id, project.at, filter, stalled]);
    if (drawn === wanted) return;
    drawn = wanted;
    const shown = select(project.relations, filter);
    const all = counted(project.relations.length, "relation");
    replace(summary, filter ? `${shown.length} of ${all}` : all);
    if (shown.length === 0) return replace(area, nothing());

    const boxes = new Map(shown.map((relation) => [relation.name, box(relation)]));
    const links = shown.flatMap(({ name, reads }) =>
      reads.filter((read) => boxes.has(read)).map((read) => [boxes.get(read), boxes.get(name)]),
    );
    if (!picture.element.isConnected) replace(area, picture.element);
    picture.draw([...boxes.values()], links, filter);
  }

  return {
    title: "Lineage",
    element: element("div.screen", {}, heading("Lineage", summary, legend, input), area),
    refresh,
  };
}

function nothing() {
  return project.relations.length > 0
    ? empty("No relation matches", "+name adds what it is made from, name+ what is made from it.")
    : empty("Nothing has been synced yet", element("a", { href: linkTo("plan") }, "See the plan"));
}

function box(relation) {
  const { name, kind, rows, recursive } = relation;
  const peers = relation.peers.filter((peer) => peer !== project.name);
  const unnamed = peers.slice(MOST_PEERS);
  return element(
    `a.box.stop.lineage-box.${kind}`,
    { href: linkToRelation(name), draggable: "false", "data-key": name },
    element(
      "span.line",
      {},
      kindMark(kind),
      element("strong", { title: name }, name),
      recursive && element("span.muted", { title: "Recursive" }, "↻"),
      stallOf(name) && stalledChip(stallOf(name)),
    ),
    element("span.line.muted", {}, counted(rows, "row"), delta(relation, short)),
    peers.length > 0 &&
      element(
        "span.line.peers",
        {},
        peers.slice(0, MOST_PEERS).map(peerChip),
        unnamed.length > 0 &&
          element("span.chip", { title: unnamed.join(", ") }, `+${unnamed.length}`),
      ),
  );
}
