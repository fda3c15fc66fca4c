import { element } from "./dom.js";
import { button } from "./pieces.js";

/** Remembers where each page so far started. `onTurn` is called when another is wanted. */
export function pager(onTurn) {
  let starts = [];
  let subject = null;

  function turn(change) {
    change();
    return onTurn();
  }

  return {
    /** Where the present page starts. Another subject begins at its first page. */
    start(ofSubject) {
      if (ofSubject !== subject) [starts, subject] = [[], ofSubject];
      return starts.at(-1);
    },

    controls: (summary, next) =>
      element(
        "footer.pager",
        {},
        element("span.muted", { role: "status" }, summary),
        (starts.length > 0 || Boolean(next)) &&
          element(
            "div.controls",
            {},
            element("span.muted", {}, `Page ${starts.length + 1}`),
            button("button", "Previous", () => turn(() => starts.pop()), {
              disabled: starts.length === 0,
            }),
            button("button", "Next", () => turn(() => starts.push(next)), { disabled: !next }),
          ),
      ),
  };
}
