import { isPassing } from "../data/api.js";
import { element, replace } from "./dom.js";
import { button, problems } from "./pieces.js";
import { released } from "./pointer.js";

/**
 * Keeps one part of the page filled from the server. The function that it returns takes a question,
 * and asks only if that is another than last time. One request is under way at a time, so typing
 * cannot pile them up, and an answer that is the same as the last redraws nothing.
 *
 * @param ask is given the question, and returns the answer's promise. Null is no answer: it has
 *   changed the address instead
 * @param draw is given the answer and the question, and returns what `target` is to hold
 * @param onFailure takes away whatever `draw` has put elsewhere
 */
export function loader(target, ask, draw, onFailure = () => {}) {
  let wanted = null;
  let answered = null;
  let drawn = null;
  let running = null;

  async function run() {
    target.setAttribute("aria-busy", "true");
    while (answered !== wanted) {
      const asked = wanted;
      const question = JSON.parse(asked);
      try {
        const answer = await ask(question);
        await released();
        const picture = answer && JSON.stringify([{ ...question, id: null }, answer]);
        if (answer && picture !== drawn) replace(target, draw(answer, question));
        [answered, drawn] = [asked, picture];
      } catch (failure) {
        await released();
        onFailure();
        replace(target, problems(failure, element("p", {}, button("button", "Try again", again))));
        // What may pass is asked again at the next refresh.
        [answered, drawn] = [isPassing(failure) ? null : asked, null];
        if (asked === wanted) break;
      }
    }
    target.removeAttribute("aria-busy");
    running = null;
  }

  function again() {
    answered = null;
    running ??= run();
    return running;
  }

  return (question) => {
    wanted = JSON.stringify(question);
    if (wanted !== answered) running ??= run();
    return running;
  };
}
