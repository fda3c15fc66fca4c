// Why a row is there, as a graph, what keeps it out, or when it came and went. A curator decides on
// it here.

import { get, post } from "../data/api.js";
import { isPattern, relationOfFact } from "../data/facts.js";
import { asOf, barToDeciding, relationNamed } from "../data/project.js";
import { graph } from "../graph/graph.js";
import { factCode } from "../parts/code.js";
import { decisionButton, withdrawal } from "../parts/decisions.js";
import { element, replace } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { button, empty, versionLink } from "../parts/pieces.js";
import { adjust } from "../parts/route.js";
import { table } from "../parts/table.js";
import { moment } from "../parts/words.js";
import { absence } from "./absence.js";
import { linkToRow, proof } from "./proof.js";

const COLUMN_GAP = 44;
const MOST_ROWS = 120;
const MOST_EVENTS = 50;

export function provenanceCard(close) {
  const header = element("header");
  const area = element("div.fill.column");
  const picture = graph("Provenance graph", COLUMN_GAP);
  const attributes = { "aria-label": "Provenance", tabindex: -1, hidden: true };
  const card = element("section.card.provenance", attributes, header, area);
  let open = null;
  let headed = null;
  let openings = 0;

  const load = loader(area, explain, draw, () => head(headed));

  function draw({ why, events }, question) {
    head(question, why);
    if (events) return element("div.scrolling", { tabindex: 0 }, story(events));
    if (!why.rows) return element("div.scrolling", { tabindex: 0 }, absence(why));
    const { boxes, links } = proof(why);
    // The boxes can be measured only once the loader has put the graph into the page.
    queueMicrotask(() => picture.draw(boxes, links, `${question.all} ${question.fact}`));
    return [
      picture.element,
      why.cut && element("p.note", {}, "More is behind this. Choose a row to follow it."),
    ];
  }

  function head(question, why) {
    const words = why?.misses ? "Why not " : "Why ";
    replace(
      header,
      element("h2", {}, words, factCode(question.fact, 300)),
      element(
        "div.controls",
        {},
        why && [ways(question, why), tableLink(question, why), verdicts(question.fact, why)],
        button("button.quiet", "✕", close, { "aria-label": "Close" }),
      ),
    );
  }

  function refresh({ name }, { why: fact, all, history }) {
    card.hidden = !fact;
    const isAnother = fact !== open;
    open = fact;
    if (!fact) return;
    headed = { fact, all: Boolean(all), history: Boolean(history), shownIn: name };
    // No button may outlast the row that it was made for.
    if (isAnother) {
      head(headed);
      openings++;
      card.scrollIntoView({ block: "nearest" });
    }
    return load({ ...headed, openings, ...asOf() });
  }

  function focus() {
    card.hidden = false;
    card.focus();
  }

  return { element: card, refresh, focus };
}

async function explain({ fact, all, history, at }) {
  const why = await post("why", { fact, all, at, limit: MOST_ROWS, absent: true });
  const { events } = history ? await get("fact-history", { fact, limit: MOST_EVENTS }) : {};
  return { why, events };
}

function ways({ all, history }, { rows }) {
  const way = (label, isChosen, changes) =>
    button("button", label, () => adjust({ all: "", history: "", ...changes }), {
      "aria-pressed": String(isChosen),
    });
  return element(
    "div.segments",
    {},
    way(rows ? "Shortest proof" : "Near misses", !history && !(all && rows)),
    rows && way("All derivations", all && !history, { all: "true" }),
    way("History", history, { history: "true" }),
  );
}

function tableLink({ shownIn }, { rows }) {
  if (!rows || rows[0].relation === shownIn) return null;
  const [{ relation, row }] = rows;
  const href = linkToRow(relationNamed(relation), row);
  return element("a.button", { href, "data-key": "table" }, `Show in ${relation}`);
}

function verdicts(fact, { rows, obstacles }) {
  const bar = barToDeciding(relationNamed(relationOfFact(fact)));
  if (bar) return element("small.muted", {}, bar);
  const rejection = obstacles?.find(({ decision }) => decision?.verdict === "reject")?.decision;
  if (rejection) return withdrawal(rejection);
  const acceptance = rows?.[0].derivations.find(({ decision }) => decision)?.decision;
  return [
    !isPattern(fact) && (acceptance ? withdrawal(acceptance) : decisionButton("accept", fact)),
    decisionButton("reject", fact),
  ];
}

function story(events) {
  if (events.length === 0) return empty("No version that is kept has changed this row");
  const heads = ["", "Version", "When", "Who", "Through"].map((name) =>
    element("th", { scope: "col" }, name),
  );
  const entry = ({ version, time, author, command, fact, weight, causes, certain }) =>
    element(
      "tr",
      {},
      element(weight > 0 ? "td.sign.inserted" : "td.sign.deleted", {}, weight > 0 ? "+" : "−"),
      element("td", {}, versionLink(version, `${version}`)),
      element("td.muted", {}, moment(time)),
      element("td", {}, author),
      element(
        "td.wrapping",
        {},
        element("span.line", {}, element("span.chip", {}, command), factCode(fact)),
        causes.map((cause) => element("code.detail", {}, cause)),
        !certain && element("small.muted", {}, "These are only the likeliest causes."),
      ),
    );
  return table("table.report", "History of the row", heads, events.map(entry));
}
