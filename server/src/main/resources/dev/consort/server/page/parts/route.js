// The address after `#` says what is shown, as in `#/relation/edge?search=x`.

import { withParameters } from "../data/api.js";

/** The views that can show a past version. Links among them stay in it. */
const DATED = /^(lineage|relation|conflicts|query)\b/;

export function currentRoute() {
  const [path, ...query] = location.hash.slice("#/".length).split("?");
  const [view, name = ""] = path.split("/");
  const given = [...new URLSearchParams(query.join("?"))].filter(([, value]) => value);
  return {
    path,
    view: view || "lineage",
    name: new URLSearchParams(`name=${name}`).get("name"),
    parameters: Object.fromEntries(given),
  };
}

export function linkTo(view, parameters) {
  const at = DATED.test(view) && currentRoute().parameters.at;
  return withParameters(`#/${view}`, { at, ...parameters });
}

export const linkToRelation = (name, parameters) =>
  linkTo(`relation/${encodeURIComponent(name)}`, parameters);

/** The present address with some parameters changed. */
function linkWith(changes) {
  const { path, parameters } = currentRoute();
  return linkTo(path, { ...parameters, ...changes });
}

/** The changes of the address that ask why a row is there, or that stop asking. */
export const asking = (why) => ({ why, all: "", history: "" });

/** Goes there as a step that the Back button undoes. */
export const visit = (changes) => location.assign(linkWith(changes));

/** Goes there in place, as for each letter of a search. */
export const adjust = (changes) => location.replace(linkWith(changes));

/** The attributes of a link that changes some parameters of the address as it is when followed. */
export function changing(changes) {
  const renew = ({ currentTarget }) => currentTarget.setAttribute("href", linkWith(changes));
  return { href: linkWith(changes), onclick: renew, onpointerdown: renew };
}
