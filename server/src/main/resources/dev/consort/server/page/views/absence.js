// What keeps a row out, and how near each rule comes to it.

import { fact } from "../data/facts.js";
import { relationNamed } from "../data/project.js";
import { factCode } from "../parts/code.js";
import { element } from "../parts/dom.js";
import { asking, changing } from "../parts/route.js";
import { counted } from "../parts/words.js";

const NEEDS = {
  row: "lacks",
  condition: "fails",
  absence: "blocked by",
  head: "but",
  result: "but",
};

export function absence({ obstacles, misses }) {
  return element(
    "div.absence",
    {},
    obstacles.map(obstacle),
    misses.map(miss),
    obstacles.length + misses.length === 0 && element("p", {}, "No source or rule gives this row."),
  );
}

const obstacle = ({ cause, message, place }) =>
  element(
    "p.line",
    {},
    element(`span.chip.${cause}`, {}, cause),
    element("span", {}, message),
    element("small.muted", {}, place),
  );

const miss = ({ rule, place, found, lacks, omitted }) =>
  element(
    "div",
    {},
    element(
      "p.line",
      {},
      element("strong", {}, rule ? `[${rule}]` : "rule"),
      lacks.length === 0 && element("span", {}, "would give it"),
      element("small.muted", {}, place),
    ),
    element(
      "dl",
      {},
      found.map((each) => entry("has", rowLink(each))),
      lacks.map((each) => entry(NEEDS[each.need], lack(each), each.obstacles.map(obstacle))),
      omitted > 0 && entry("and", `${counted(omitted, "other way")} that came as near`),
    ),
  );

function lack({ need, text, present = [] }) {
  if (need !== "absence") return factCode(text);
  const rows = present.length > 0 ? present.map(rowLink) : [factCode(text)];
  return rows.map((row) => element("p", {}, row, ", which exists"));
}

function rowLink({ relation, row }) {
  const why = fact(relationNamed(relation), row);
  return element("a", changing(asking(why)), factCode(why));
}

const entry = (term, ...content) => [element("dt", {}, term), element("dd", {}, content)];
