// What keeps a row out, and how near each rule comes to it.

import { fact } from "../data/facts.js";
import { relationNamed } from "../data/project.js";
import { code } from "../parts/code.js";
import { element } from "../parts/dom.js";
import { linkWith } from "../parts/route.js";

const NEEDS = { row: "lacks", condition: "fails", absence: "needs no", head: "but", result: "but" };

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

const miss = ({ rule, place, found, lacks }) =>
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
      found.map(({ relation, row }) => {
        const why = fact(relationNamed(relation), row);
        return entry("has", element("a", { href: linkWith({ why }) }, code(why)));
      }),
      lacks.map(({ need, text, obstacles }) =>
        entry(NEEDS[need], code(text), obstacles.map(obstacle)),
      ),
    ),
  );

const entry = (term, ...content) => [element("dt", {}, term), element("dd", {}, content)];
