// The statements about a relation, as they were last synced.

import { get, relationPath } from "../data/api.js";
import { mayDecide, project } from "../data/project.js";
import { code } from "../parts/code.js";
import { decisionButton, isWithdrawable } from "../parts/decisions.js";
import { element } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { counted } from "../parts/words.js";

export function definitionCard() {
  const area = element("div.scrolling", { tabindex: 0 });

  const load = loader(
    area,
    async ({ name }) => {
      const { kind, owner, definition, omitted } = await get(relationPath(name));
      return { kind, owner, definition, omitted };
    },
    (relation) => [
      relation.definition.map((each, index, all) => [
        fileOf(each) !== fileOf(all[index - 1]) && element("small.file", {}, fileOf(each)),
        statement(each, relation),
      ]),
      relation.omitted > 0 && element("p.note", {}, counted(relation.omitted, "more statement")),
    ],
  );

  const header = element("header", {}, element("h2", {}, "Definition"));
  return {
    element: element("section.card", { "aria-label": "Definition" }, header, area),
    refresh: ({ name }) => load({ name, version: project.version }),
  };
}

const fileOf = (statement) => statement?.place.replace(/:\d+$/, "");

function statement({ kind, text, place }, relation) {
  const canWithdraw = kind === "decision" && mayDecide(relation) && isWithdrawable(place);
  return element(
    "div.statement",
    {},
    element("small", { title: place }, place.split(":").at(-1)),
    code(text, relation.kind === "view"),
    canWithdraw && decisionButton("forget", text.replace(/^(accept|reject)\s*|\.$/g, "")),
  );
}
