// Follows the server's versions. An EventSource cannot send a token, so the stream is fetched.

import { call } from "./api.js";

const LEAST_REST_MS = 200;
const RETRY_MS = 2000;

const pause = (millis) => new Promise((resume) => setTimeout(resume, millis));

/** Calls `onVersion` when there may be a new version, one call at a time. Returns what stops it. */
export function follow({ onVersion, onState }) {
  let isDue = false;
  let isBusy = false;
  let connection = new AbortController();

  async function announce() {
    isDue = true;
    if (isBusy) return;
    isBusy = true;
    while (isDue) {
      const start = performance.now();
      isDue = false;
      try {
        await onVersion();
      } catch {
        // A new stream starts with the latest version, which makes for another try.
        connection.abort();
        await pause(RETRY_MS);
        if (!stopping.signal.aborted) connect();
      }
      // However fast the writes come, the page leaves the server idle for half of the time.
      await pause(Math.max(LEAST_REST_MS, performance.now() - start));
    }
    isBusy = false;
  }

  async function listen(signal) {
    const response = await call("versions", { signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    onState(true);
    let unread = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unread + chunk.value).split("\n");
      unread = lines.pop();
      if (lines.some((line) => line.startsWith("data:"))) announce();
    }
  }

  // A browser allows few connections to one server, so a hidden tab gives up its own.
  async function connect() {
    connection.abort();
    connection = new AbortController();
    const { signal } = connection;
    while (!signal.aborted && !document.hidden) {
      await listen(signal).catch(() => {});
      if (!signal.aborted) onState(false);
      await pause(RETRY_MS);
    }
  }

  const stopping = new AbortController();
  document.addEventListener("visibilitychange", connect, { signal: stopping.signal });
  connect();
  return () => {
    stopping.abort();
    connection.abort();
  };
}
