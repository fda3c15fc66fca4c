import { replace } from "./dom.js";
import { problems } from "./pieces.js";
import { released } from "./pointer.js";

/**
 * Keeps one part of the page filled from the server. The function that it returns takes a question,
 * and asks only if that is another than last time. One request is under way at a time, so typing
 * cannot pile them up, and an answer that is the same as the last redraws nothing.
 *
 * @param ask is given the question, and returns the answer's promise
 * @param draw is given the answer and the question, and returns what `target` is to hold
 */
export function loader(target, ask, draw) {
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
        const picture = JSON.stringify([{ ...question, version: null }, answer]);
        if (picture !== drawn) replace(target, draw(answer, question));
        [answered, drawn] = [asked, picture];
      } catch (failure) {
        replace(target, problems(failure));
        [answered, drawn] = [null, null];
        if (asked === wanted) break;
      }
    }
    target.removeAttribute("aria-busy");
    running = null;
  }

  return (question) => {
    wanted = JSON.stringify(question);
    if (wanted !== answered) running ??= run();
    return running;
  };
}
