// The project as of the version that the page shows: the latest that it has seen, or a past one.

import { ask, jsonOf, send } from "./api.js";

/** `at` names a past version, and `id` tells a version from any other of its number. */
export const project = { version: -1, name: "", access: "read", open_conflicts: 0, relations: [] };

let byName = new Map();
let peers = [];
let lastAsked = 0;
let lastAnswered = 0;

export async function loadProject(at) {
  const asked = ++lastAsked;
  const response = await ask("relations", { at });
  const answer = await jsonOf(response);
  if (asked < lastAnswered) return;
  lastAnswered = asked;
  const [id, caveat] = ["Version", "Caveat"].map((name) => response.headers.get(`Consort-${name}`));
  Object.assign(project, answer, { at, id, caveat });
  byName = new Map(project.relations.map((relation) => [relation.name.toLowerCase(), relation]));
  peers = [...new Set(project.relations.flatMap((relation) => relation.peers))].sort();
}

/** The part of a question that says which version it is about. */
export const asOf = () => ({ at: project.at, id: project.id });

export const relationNamed = (name) => byName.get(name.toLowerCase());
export const allPeers = () => peers;
export const peerNumber = (peer) => Math.max(0, peers.indexOf(peer));

/** Why nothing can be changed from here, or null if it can. */
export function barToWriting() {
  if (project.access !== "write") return "This token may only read.";
  return project.at ? "A past version cannot be changed." : null;
}

/** The same for deciding on a relation's rows. */
export function barToDeciding({ owner, kind }) {
  if (owner !== project.name) return `Only ${owner} decides on these rows.`;
  return kind === "view" ? "Decide on the rows that this view is made from." : barToWriting();
}

/** Writes, and shows the outcome without waiting to be told of it. */
export async function write(method, path, body) {
  const text = await (await send(method, path, body)).text();
  // The write has succeeded, whatever becomes of this. The stream of versions tries it again.
  await loadProject(project.at).catch(() => {});
  dispatchEvent(new Event("consort:changed"));
  return text && JSON.parse(text);
}
