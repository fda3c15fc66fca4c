// A write is first tried, so that its author sees what goes with it. The same is said afterwards.

import { post } from "../data/api.js";
import { write } from "../data/project.js";
import { openForm } from "./dialog.js";
import { element } from "./dom.js";
import { loader } from "./loader.js";
import { changedRelations, versionLink } from "./pieces.js";
import { tell } from "./toasts.js";

const AUTHOR = "consort.author";
const MOST_TOLD = 6;

export const field = (label, attributes) =>
  element("label", {}, label, element("input", { autocomplete: "off", ...attributes }));

/** The name that was last given in this browser. */
export const author = () => localStorage.getItem(AUTHOR)?.trim() || undefined;

export function authorField() {
  const oninput = ({ target }) => localStorage.setItem(AUTHOR, target.value);
  return field("Your name", { name: "author", value: author(), oninput });
}

const changesOf = ({ relations }) =>
  relations.filter(({ inserted, deleted }) => inserted + deleted > 0);

/**
 * @param request has the `path` and `body` to post, the dialog's `title`, its `subject` and extra
 *   `fields`, and the `label` and `style` of its button. `details` draws more of the dry run,
 *   `agreed` gives the members that tie the write to it, and `done` returns words for the outcome.
 */
export function confirmWrite(request) {
  const { path, body, title, subject, fields, label, style, details, agreed, done } = request;
  const preview = element("div.stack", { "aria-label": "What goes with it", role: "group" });
  const submit = element(`button.${style}`, { disabled: "" }, label);
  let tried = null;
  let attempt = 0;

  const load = loader(
    preview,
    () => post(path, { ...body, dry_run: true }),
    (answer) => {
      [tried, submit.disabled] = [answer, false];
      const changes = changesOf(answer);
      return [
        element(
          "div",
          {},
          element("strong", {}, changes.length > 0 ? "What goes with it" : "No row would change"),
          changedRelations(changes),
        ),
        details(answer),
      ];
    },
    () => submit.toggleAttribute("disabled", true),
  );

  async function commit(texts) {
    try {
      const report = await write("POST", path, { ...body, ...texts, ...agreed?.(tried) });
      tellOutcome(done(), report);
    } catch (failure) {
      // Someone else may have written meanwhile, so what it would do is shown afresh.
      await load({ attempt: ++attempt });
      throw failure;
    }
  }

  const inputs = element("div.fields", {}, fields, authorField());
  openForm(title, [subject, inputs, preview], submit, commit);
  load({ attempt });
}

export function tellOutcome(words, report) {
  const changes = changesOf(report);
  tell(
    element("p", {}, words),
    changedRelations(changes, MOST_TOLD, report.version),
    element(
      "p.muted",
      {},
      "See ",
      versionLink(report.version),
      changes.length ? "." : ", in which no row changed.",
    ),
  );
}
