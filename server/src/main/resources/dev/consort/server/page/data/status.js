// Whether the rows are keeping up with the files and the sources. That changes without a version.

import { get } from "./api.js";
import { project } from "./project.js";

const PERIOD_MS = 2000;

export const status = { status: "ok", files: { waiting: [] }, sources: [], stalled: [] };

let lastAsked = 0;

export async function loadStatus() {
  const asked = ++lastAsked;
  const answer = await get("status").catch(() => ({ status: "unknown" }));
  if (asked === lastAsked) Object.assign(status, answer);
}

/** Calls `onStatus` after each look. Returns what stops it. */
export function watchStatus(onStatus) {
  let isStopped = false;
  async function look() {
    if (isStopped) return;
    if (!document.hidden) {
      await loadStatus();
      onStatus();
    }
    setTimeout(look, PERIOD_MS);
  }
  setTimeout(look, PERIOD_MS);
  return () => {
    isStopped = true;
  };
}

const about = (list, name) => (project.at ? undefined : list.find((each) => each.name === name));

export const stallOf = (name) => about(status.stalled, name);
export const readingOf = (name) => about(status.sources, name);
