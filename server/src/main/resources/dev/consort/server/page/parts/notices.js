// What the reader of any view must know: that it shows the past, or that its rows are behind.

import { project } from "../data/project.js";
import { status } from "../data/status.js";
import { element, update } from "./dom.js";
import { problems, relationLink, separated, versionLink } from "./pieces.js";
import { changing } from "./route.js";
import { moment } from "./words.js";

export function notices() {
  const area = element("div.notices", { role: "status", "aria-label": "Notices" });
  const refresh = () =>
    update(area, project.at ? past() : [status.files.failure && badFiles(), stalls()]);
  return { element: area, refresh };
}

const toLatest = () => element("a", changing({ at: "" }), "Back to the latest");

export const pastFailure = (failure) =>
  element("div.screen.flowing", {}, problems(failure, element("p", {}, toLatest())));

const past = () =>
  element(
    "div.notice.past",
    {},
    element("p", {}, "This is ", versionLink(project.version), ", as it was. ", toLatest()),
    project.caveat && element("p.muted", {}, project.caveat),
  );

const badFiles = () =>
  element(
    "div.notice",
    {},
    element("strong", {}, "A saved file has an error, so the rows are behind the files."),
    problems(status.files.failure),
  );

/** One notice for each cause, with all that waits for it. */
function stalls() {
  const byCause = Map.groupBy(status.stalled, ({ name, waits_for }) => waits_for ?? name);
  const byError = Map.groupBy(byCause.values(), ([first]) => first.error);
  return [...byError.values()].map((groups) => stall(groups.flat()));
}

function stall(results) {
  const cause = results.find(({ waits_for }) => !waits_for) ?? results[0];
  const { version, since } = cause;
  return element(
    "div.notice",
    {},
    element(
      "p",
      {},
      element("strong", {}, "These rows are behind: "),
      separated(results.map(({ name }) => relationLink(name))),
      ", and all that is made from them",
      element("span.muted", {}, ` · stalled at version ${version}, since ${moment(since)}`),
    ),
    problems(cause),
  );
}
