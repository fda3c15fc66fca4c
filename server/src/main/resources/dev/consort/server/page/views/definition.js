// The statements about a relation, as they were last synced. There may be thousands of decisions.

import { get, relationPath } from "../data/api.js";
import { asOf, barToDeciding } from "../data/project.js";
import { code, factCode } from "../parts/code.js";
import { attribution, withdrawal } from "../parts/decisions.js";
import { element, replace } from "../parts/dom.js";
import { loader } from "../parts/loader.js";
import { numberedPages } from "../parts/pager.js";
import { empty, searchBox, showText } from "../parts/pieces.js";
import { adjust } from "../parts/route.js";

const FEW = 20;
const pages = numberedPages("statements", 100);

export function definitionCard() {
  const area = element("div.scrolling", { tabindex: 0 });
  const footer = element("div");
  const input = searchBox("Search the statements", "Search", (find) =>
    adjust({ find, ...pages.first }),
  );
  input.hidden = true;

  async function statements({ name, search, limit, after, at }) {
    const answer = await get(relationPath(name), { search, limit, after, at });
    const { kind, owner, definition, omitted } = answer;
    const total = definition.length + omitted;
    return pages.leavesEmpty(after, total) ? null : { kind, owner, definition, total };
  }

  function draw(relation, { search, after }) {
    const { definition, total } = relation;
    input.hidden = total <= FEW && !search && document.activeElement !== input;
    replace(footer, total > FEW && pages.controls("statement", after, total));
    if (total === 0) return empty("No statement matches");
    return definition.map((each, index) => [
      fileOf(each) !== fileOf(definition[index - 1]) && element("small.file", {}, fileOf(each)),
      statement(each, relation),
    ]);
  }

  const load = loader(area, statements, draw, () => replace(footer));

  function refresh({ name }, parameters) {
    showText(input, parameters.find);
    return load({ name, search: parameters.find, ...pages.window(parameters), ...asOf() });
  }

  const header = element("header", {}, element("h2", {}, "Definition"), input);
  const card = element("section.card", { "aria-label": "Definition" }, header, area, footer);
  return { element: card, refresh };
}

const fileOf = (statement) => statement?.place.replace(/:\d+$/, "");

const statement = ({ text, place, decision }, relation) =>
  element(
    "div.statement",
    {},
    element("small.number", { title: place }, place.split(":").at(-1)),
    element(
      "div",
      {},
      decision
        ? factCode(`${decision.verdict} ${decision.row}.`)
        : code(text, relation.kind === "view"),
      decision && attribution(decision),
    ),
    decision && !barToDeciding(relation) && withdrawal(decision),
  );
