import { readable } from "../data/facts.js";
import { element } from "./dom.js";
import { clipped } from "./words.js";

const RULE_TOKENS = tokens(
  /\/\/.*|\/\*[\s\S]*?\*\//,
  /"(?:[^"\\]|\\.)*"/,
  /^(?:source|relation|accept|reject|distrust|key|share|assert empty) |^\[\w+\]|:-|\b(?:from|by|at|because|with|via|if|exists)\b(?![:(])/,
);

const SQL_TOKENS = tokens(
  /--.*|\/\*[\s\S]*?\*\//,
  /'[^']*'/,
  /\b(?:create|materialized|view|as|select|distinct|from|where|group|order|by|having|limit|join|left|right|full|on|using|with|union|all|and|or|not|case|when|then|else|end|over|partition)\b/,
);

function tokens(comment, text, keyword) {
  const groups = Object.entries({ comment, text, keyword });
  return new RegExp(groups.map(([name, { source }]) => `(?<${name}>${source})`).join("|"), "gi");
}

/** A statement or a fact, with its comments, texts and keywords coloured. */
export function code(source, isSql = false) {
  const pieces = [];
  let done = 0;
  for (const found of source.matchAll(isSql ? SQL_TOKENS : RULE_TOKENS)) {
    const kind = Object.keys(found.groups).find((name) => found.groups[name] !== undefined);
    pieces.push(source.slice(done, found.index), element(`span.${kind}`, {}, found[0]));
    done = found.index + found[0].length;
  }
  return element("code.source-text", {}, pieces, source.slice(done));
}

export const factCode = (text, most = Infinity) => code(clipped(readable(text), most));
