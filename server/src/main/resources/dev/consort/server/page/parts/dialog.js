// What opens over the page: a dialog, and a menu under its button.

import { element } from "./dom.js";
import { button, problems } from "./pieces.js";
import { complain } from "./toasts.js";

/** Shows a dialog, which leaves the page when it is closed. Returns it. */
export function openDialog(title, ...content) {
  const close = button("button.quiet", "✕", () => dialog.close(), { "aria-label": "Close" });
  const dialog = element(
    "dialog.card",
    { "aria-label": title, onclose: () => dialog.remove() },
    element("header", {}, element("h2", {}, title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A dialog whose fields are sent by one button. If that fails, it stays open and says why.
 *
 * @param work is given the texts of the named fields that are not blank
 */
export function openForm(title, content, submit, work) {
  const refusal = element("div", { hidden: true });

  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    const texts = [...new FormData(form)].map(([name, text]) => [name, text.trim()]);
    try {
      await work(Object.fromEntries(texts.filter(([, text]) => text)));
      dialog.close();
    } catch (failure) {
      [refusal.hidden, submit.ariaDisabled] = [false, null];
      if (dialog.open) refusal.replaceChildren(problems(failure));
      else complain(failure);
    }
  }

  const cancel = button("button", "Cancel", () => dialog.close());
  const form = element(
    "form.column.fill",
    { onsubmit },
    element("div.scrolling.stack.padded", {}, content),
    refusal,
    element("footer", {}, cancel, submit),
  );
  const dialog = openDialog(title, form);
  form.querySelector("input:enabled")?.focus();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

// Back leaves the view that a dialog was about.
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (oldURL.split("?")[0] !== newURL.split("?")[0]) closeDialogs();
});

/** A button that opens a list of actions, which `items` gives as pairs of a label and its work. */
export function menu(label, items, attributes = {}) {
  const list = element("div.menu", { popover: "auto" });
  const opener = element("button.opener", { type: "button", onclick, ...attributes }, label);
  opener.popoverTargetElement = list;

  function onclick() {
    const item = ([text, work]) =>
      button("button.quiet", text, async () => {
        list.hidePopover();
        opener.ariaDisabled = "true";
        await work();
        opener.ariaDisabled = null;
      });
    list.replaceChildren(...items().map(item));
    const { top, bottom, right } = opener.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = bottom < clientHeight * 0.7;
    list.style.top = fitsBelow ? `${bottom + 4}px` : "auto";
    list.style.bottom = fitsBelow ? "auto" : `${clientHeight - top + 4}px`;
    list.style.setProperty("--right", `${clientWidth - right}px`);
  }

  return element("span", {}, opener, list);
}
