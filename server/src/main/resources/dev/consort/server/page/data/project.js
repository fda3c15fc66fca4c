// The project as of the latest version that the page has seen.

import { get, post } from "./api.js";

export const project = { version: -1, name: "", access: "read", open_conflicts: 0, relations: [] };

let byName = new Map();
let peers = [];
let lastAsked = 0;
let lastAnswered = 0;

export async function reloadProject() {
  const asked = ++lastAsked;
  const answer = await get("relations");
  if (asked < lastAnswered) return;
  lastAnswered = asked;
  Object.assign(project, answer);
  byName = new Map(project.relations.map((relation) => [relation.name.toLowerCase(), relation]));
  peers = [...new Set(project.relations.flatMap((relation) => relation.peers))].sort();
}

export const relationNamed = (name) => byName.get(name.toLowerCase());
export const peerNumber = (peer) => Math.max(0, peers.indexOf(peer));
export const mayWrite = () => project.access === "write";

/** Decisions govern only this project's own sources and relations. */
export const mayDecide = (relation) =>
  mayWrite() && relation?.owner === project.name && relation.kind !== "view";

/** Writes, and shows the new version without waiting to be told of it. */
export async function write(path, body) {
  const report = await post(path, body);
  await reloadProject();
  dispatchEvent(new Event("consort:changed"));
  return report;
}
