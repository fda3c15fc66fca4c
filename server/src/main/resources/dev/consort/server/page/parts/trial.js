// A form whose texts are sent to the server, with the answer below it.

import { element } from "./dom.js";
import { loader } from "./loader.js";

/** What was typed outlasts a visit to another view. */
const drafts = new Map();

/**
 * @param fields by name, each with a `label`, its `rows` and an `example` to start from
 * @param ask is given the texts by name, and returns the answer's promise
 * @param draw turns the answer into elements
 */
export function trial(action, fields, ask, draw) {
  const result = element("div.stack", { "aria-live": "polite" });
  const load = loader(result, ({ texts }) => ask(texts), draw);
  let attempts = 0;

  const inputs = Object.entries(fields).map(([name, { label, rows, example }]) => {
    const oninput = ({ target }) => drafts.set(label, target.value);
    const input = element("textarea", { name, rows, spellcheck: "false", oninput });
    input.value = drafts.get(label) ?? example;
    return element("label", {}, label, input);
  });

  function onsubmit(event) {
    event.preventDefault();
    load({ texts: Object.fromEntries(new FormData(form)), attempt: attempts++ });
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  }

  const form = element(
    "form.stack",
    { onsubmit, onkeydown },
    element("div.fields", {}, inputs),
    element(
      "div.line",
      {},
      element("button.primary", {}, action),
      element("small.muted", {}, "Ctrl+Enter"),
    ),
  );
  return element("div.stack", {}, form, result);
}
