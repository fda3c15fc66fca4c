// Why a row is there, as a graph, or what keeps it out. A curator decides on it here.

import { post } from "../data/api.js";
import { relationOfFact } from "../data/facts.js";
import { mayDecide, project, relationNamed } from "../data/project.js";
import { graph } from "../graph/graph.js";
import { code } from "../parts/code.js";
import { decisionButton, isWithdrawable } from "../parts/decisions.js";
import { element, replace } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { button } from "../parts/pieces.js";
import { adjust } from "../parts/route.js";
import { clipped } from "../parts/words.js";
import { absence } from "./absence.js";
import { proof } from "./proof.js";

const COLUMN_GAP = 44;
const MOST_ROWS = 120;

export function provenanceCard(close) {
  const header = element("header");
  const area = element("div.fill.column");
  const picture = graph("Provenance graph", COLUMN_GAP);
  const attributes = { "aria-label": "Provenance", tabindex: -1, hidden: true };
  const card = element("section.card.provenance", attributes, header, area);
  let undrawn = null;
  let headed = null;

  const load = loader(
    area,
    ({ fact, all }) => post("why", { fact, all, limit: MOST_ROWS, absent: true }),
    (answer, question) => {
      replace(header, title(question, answer), controls(question, answer));
      if (!answer.rows) return element("div.scrolling", { tabindex: 0 }, absence(answer));
      const { boxes, links } = proof(answer);
      undrawn = [boxes, links, `${question.all} ${question.fact}`];
      return [
        picture.element,
        answer.cut && element("p.note", {}, "More is behind this. Choose a row to follow it."),
      ];
    },
  );

  const title = ({ fact }, answer) =>
    element("h2", {}, answer?.misses ? "Why not " : "Why ", code(clipped(fact, 300)));

  function controls({ fact, all }, answer) {
    const toggle = (label, wanted) =>
      button("button", label, () => adjust({ all: wanted && "true" }), {
        "aria-pressed": String(all === wanted),
      });
    return element(
      "div.controls",
      {},
      answer?.rows &&
        element(
          "div.segments",
          {},
          toggle("Shortest proof", false),
          toggle("All derivations", true),
        ),
      answer &&
        mayDecide(relationNamed(relationOfFact(fact))) &&
        verdicts(answer).map((verdict) => decisionButton(verdict, fact)),
      button("button.quiet", "✕", close, { "aria-label": "Close" }),
    );
  }

  async function refresh(_relation, { why: fact, all }) {
    card.hidden = !fact;
    if (!fact) return;
    const question = { fact, all: Boolean(all) };
    // No button may outlast the row that it was made for.
    if (headed !== fact) {
      replace(header, title(question), controls(question));
      card.scrollIntoView({ block: "nearest" });
    }
    headed = fact;
    await load({ ...question, version: project.version });
    if (undrawn && picture.element.isConnected) picture.draw(...undrawn);
    undrawn = null;
  }

  function focus() {
    card.hidden = false;
    card.focus();
  }

  return { element: card, refresh, focus };
}

function verdicts({ rows, obstacles }) {
  if (!rows) {
    const isRejected = obstacles.some(
      (each) => each.cause === "rejected" && isWithdrawable(each.place),
    );
    return isRejected ? ["forget"] : ["accept", "reject"];
  }
  const isAccepted = rows[0].derivations.some(
    (each) => each.kind === "accepted" && isWithdrawable(each.place),
  );
  return [isAccepted ? "forget" : "accept", "reject"];
}
