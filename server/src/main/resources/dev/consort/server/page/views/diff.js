// The rows that changed in a relation: in one version, or between two.

import { ask, get, getLines, relationPath } from "../data/api.js";
import { project, relationNamed } from "../data/project.js";
import { changedRows } from "../parts/changes.js";
import { element, update } from "../parts/dom.js";
import { exportMenu } from "../parts/export.js";
import { loader } from "../parts/loader.js";
import { delta, versionLink } from "../parts/pieces.js";

const MOST_ROWS = 100;

export function diffCard() {
  const title = element("h2.line");
  const area = element("div.scrolling", { tabindex: 0 });
  let asked = null;

  const pathOf = ({ name }) => `${relationPath(name)}/diff`;

  async function changes(question) {
    const { name, from, to } = question;
    const { lines } = await getLines(pathOf(question), { from, to, limit: MOST_ROWS });
    const history =
      lines.length === 0 && (await get("history", { relation: name, before: to, limit: 1 }));
    return { lines, last: history?.versions?.[0] };
  }

  function draw({ lines, last }, { name, relation, at }) {
    exporting.hidden = lines.length === 0;
    if (lines.length === 0) return unchanged(name, last);
    const cut = `The first ${MOST_ROWS} are shown. Export gives all.`;
    return [
      changedRows(lines, relation, { at }),
      lines.length >= MOST_ROWS && element("p.note", {}, cut),
    ];
  }

  const load = loader(area, changes, draw);

  /** Without `to` it is the latest version, and without `from` the one before. */
  function refresh(change, caption, { from, to }) {
    update(title, caption, delta(change));
    const { name } = change;
    const columns = relationNamed(name)?.columns;
    const at = project.at ?? (Number(to) < project.version && to);
    const id = to ? null : project.id;
    asked = { name, relation: columns && { name, columns }, from, to, at, id };
    return load(asked);
  }

  const exporting = exportMenu("the diff", () => ({
    name: `${asked.name}-diff`,
    fetch: (format) => ask(pathOf(asked), { from: asked.from, to: asked.to, ...format }),
  }));
  const header = element("header", {}, title, exporting);
  return { element: element("section.card", { "aria-label": "Diff" }, header, area), refresh };
}

const unchanged = (name, last) =>
  element(
    "p.note",
    {},
    "No row changed here.",
    last && [
      " The last change was in ",
      versionLink(last.version, undefined, { relation: name }),
      ": ",
      delta(last.relations[0]),
    ],
  );
