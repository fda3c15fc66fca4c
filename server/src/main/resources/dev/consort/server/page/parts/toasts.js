// What an action did, said at the foot of the page.

import { element } from "./dom.js";
import { button, problems } from "./pieces.js";

const SHOWN_MS = 8000;

export const toasts = element("div.toasts", { "aria-live": "polite" });

function show(content) {
  const dismiss = button("button.quiet", "✕", () => toast.remove(), { "aria-label": "Dismiss" });
  const toast = element("div.toast", {}, element("div", {}, content), dismiss);
  toasts.replaceChildren(toast);
  return toast;
}

/** Once it has had time to be read, and no one is reading it. */
function expire(toast) {
  const isRead = () => toast.matches(":hover, :focus-within");
  setTimeout(() => (isRead() ? expire(toast) : toast.remove()), SHOWN_MS);
}

export const tell = (...content) => expire(show(content));

/** A failure stays while it may still hold: until the next action, view or version. */
export function complain(failure) {
  const toast = show(problems(failure));
  addEventListener("consort:version", () => expire(toast), { once: true });
}

const forgetFailure = () => toasts.querySelector(".toast:has(.problems)")?.remove();

addEventListener("hashchange", forgetFailure);
addEventListener("click", ({ target }) => target.closest("button") && forgetFailure(), true);
