// A form whose texts are sent to the server, with the answer below it.

import { element, replace } from "./dom.js";
import { button, problems } from "./pieces.js";

/** What was typed outlasts a visit to another view. */
const drafts = new Map();

/**
 * @param fields by name, each with a `label`, its `rows` and an `example` to start from
 * @param answer is given the texts by name and a signal to abort, and promises the elements to show
 */
export function trial(action, fields, answer) {
  const result = element("div.stack", { "aria-live": "polite" });
  const stop = button("button", "Cancel", cancel, { hidden: true });
  let running = null;

  const inputs = Object.entries(fields).map(([name, { label, rows, example }]) => {
    const oninput = ({ target }) => drafts.set(name, target.value);
    const input = element("textarea", { name, rows, spellcheck: "false", oninput });
    input.value = drafts.get(name) ?? example;
    return element("label", {}, label, input);
  });

  async function run() {
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    [stop.hidden, result.ariaBusy] = [false, "true"];
    const shown = await answer(Object.fromEntries(new FormData(form)), signal).catch(problems);
    if (!signal.aborted) end(shown);
  }

  function end(shown) {
    [running, stop.hidden, result.ariaBusy] = [null, true, null];
    replace(result, shown);
  }

  /** The server stops the work of a request that is dropped. */
  function cancel() {
    running?.abort();
    end(element("p.muted", {}, "Cancelled."));
  }

  function onsubmit(event) {
    event.preventDefault();
    run();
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
      stop,
    ),
  );

  function runWith(texts) {
    for (const [name, text] of Object.entries(texts)) {
      form.elements[name].value = text;
      drafts.set(name, text);
    }
    return run();
  }

  return { element: element("div.stack", {}, form, result), runWith, cancel };
}
