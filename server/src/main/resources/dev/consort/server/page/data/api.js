// Calls to the server. What fails throws an error whose `problems` are the server's.

import { parseExactly, parseLines } from "./json.js";
import { forgetToken, token } from "./token.js";

/** Leaves out the parameters that are empty. */
export function withParameters(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export const relationPath = (name) => `relations/${encodeURIComponent(name)}`;

export async function call(path, options = {}) {
  let response;
  try {
    const headers = { Authorization: `Bearer ${token()}`, ...options.headers };
    response = await fetch(`api/${path}`, { ...options, headers });
  } catch (cause) {
    throw new Error("the server cannot be reached", { cause });
  }
  if (response.ok) return response;
  const body = await response
    .json()
    .catch(() => ({ error: `the server failed, with status ${response.status}` }));
  if (response.status === 401) {
    forgetToken();
    dispatchEvent(new CustomEvent("consort:refused", { detail: body.error }));
  }
  throw Object.assign(new Error(body.error), { problems: body.problems });
}

export async function get(path, parameters) {
  return parseExactly(await (await call(withParameters(path, parameters))).text());
}

/** One page of JSON Lines, with how many there are in all and where the next page starts. */
export async function getLines(path, parameters) {
  const response = await call(withParameters(path, parameters));
  return {
    lines: parseLines(await response.text()),
    total: Number(response.headers.get("Consort-Total")),
    next: response.headers.get("Consort-Next"),
  };
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await call(path, { method: "POST", headers, body: JSON.stringify(body) });
  return parseExactly(await response.text());
}
