// What a write did, said in a corner.

import { element } from "./dom.js";
import { button, problems } from "./pieces.js";

const SHOWN_MS = 8000;

export const toasts = element("div.toasts", { "aria-live": "polite" });

function show(...content) {
  const dismiss = button("button.quiet", "✕", () => toast.remove(), { "aria-label": "Dismiss" });
  const toast = element("div.toast", {}, element("div", {}, content), dismiss);
  toasts.replaceChildren(toast);
  return toast;
}

export function tell(...content) {
  const toast = show(content);
  setTimeout(() => toast.remove(), SHOWN_MS);
}

/** A failure stays until it is dismissed. */
export const complain = (failure) => show(problems(failure));
