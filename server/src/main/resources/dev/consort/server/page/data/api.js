// Calls to the server. What fails throws an error with the server's `status` and `problems`.

import { parseExactly, parseLines } from "./json.js";
import { forgetToken, token } from "./token.js";

/** Leaves out the parameters that are empty. */
export function withParameters(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export const relationPath = (name) => `relations/${encodeURIComponent(name)}`;

/** Whether the same request may well succeed a little later. */
export const isPassing = ({ status }) => status === 0 || status === 429 || status === 503;

export async function call(path, options = {}) {
  let response;
  try {
    const headers = {
      Authorization: `Bearer ${token()}`,
      "Consort-Documents": "text",
      ...options.headers,
    };
    response = await fetch(`api/${path}`, { ...options, headers });
  } catch (cause) {
    throw Object.assign(new Error("the server cannot be reached", { cause }), { status: 0 });
  }
  if (response.ok) return response;
  const { status } = response;
  const body = await response
    .json()
    .catch(() => ({ error: `the server failed, with status ${status}` }));
  if (status === 401 && token() !== null) {
    forgetToken();
    dispatchEvent(new CustomEvent("consort:refused", { detail: body.error }));
  }
  throw Object.assign(new Error(body.error), { status, problems: body.problems });
}

export function send(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method, headers, body: JSON.stringify(body), signal });
}

export const ask = (path, parameters) => call(withParameters(path, parameters));

export const jsonOf = async (response) => parseExactly(await response.text());

export const get = async (path, parameters) => jsonOf(await ask(path, parameters));

export const post = async (path, body, signal) => jsonOf(await send("POST", path, body, signal));

/** One page of JSON Lines, with its place among all and the ways to its neighbours. */
export async function getLines(path, parameters) {
  const response = await ask(path, parameters);
  const header = (name) => response.headers.get(`Consort-${name}`);
  return {
    lines: parseLines(await response.text()),
    total: Number(header("Total")),
    offset: Number(header("Offset")),
    previous: header("Previous"),
    next: header("Next"),
  };
}
