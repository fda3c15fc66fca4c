// The address after `#` says what is shown, as in `#/relation/edge?search=x`.

import { withParameters } from "../data/api.js";

export function currentRoute() {
  const [path, ...query] = location.hash.slice("#/".length).split("?");
  const [view, name = ""] = path.split("/");
  return {
    path,
    view: view || "lineage",
    name: new URLSearchParams(`name=${name}`).get("name"),
    parameters: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

export const linkTo = (view, parameters) => withParameters(`#/${view}`, parameters);

export const linkToRelation = (name, parameters) =>
  linkTo(`relation/${encodeURIComponent(name)}`, parameters);

/** The present address with some parameters changed. */
export function linkWith(changes) {
  const { path, parameters } = currentRoute();
  return linkTo(path, { ...parameters, ...changes });
}

/** Goes there as a step that the Back button undoes. */
export const visit = (changes) => location.assign(linkWith(changes));

/** Goes there in place, as for each letter of a search. */
export const adjust = (changes) => location.replace(linkWith(changes));
