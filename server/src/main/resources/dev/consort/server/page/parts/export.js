// Taking rows away. The server writes all of them, and not only those on the screen.

import { menu } from "./dialog.js";
import { element } from "./dom.js";
import { complain, tell } from "./toasts.js";
import { counted } from "./words.js";

const KEPT_MS = 60_000;

/**
 * @param subject gives the `name` for a file, and a `fetch` that adds the parameters of a format to
 *   the question on screen and returns the response's promise
 */
export function exportMenu(label, subject) {
  const action = (work, format) => () => work(subject(), format).catch(complain);
  const items = () => [
    ["Copy", action(copy, "tsv")],
    ["Download CSV", action(download, "csv")],
    ["Download xlsx", action(download, "xlsx")],
  ];
  return menu("Export", items, { "aria-label": `Export ${label}` });
}

/** The browser must be promised the text while the click lasts, before the server has sent it. */
export async function copyText(text) {
  if (!navigator.clipboard) {
    throw new Error("the browser lets a page copy only on localhost or over HTTPS");
  }
  const blob = Promise.resolve(text).then((whole) => new Blob([whole], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

async function copy({ fetch }, format) {
  const asked = fetch({ format, spreadsheet: true });
  const text = asked.then((response) => response.text());
  await Promise.all([text, copyText(text)]);
  report("Copied", await asked);
}

async function download({ name, fetch }, format) {
  const response = await fetch({ format, spreadsheet: format === "csv" });
  const version = Number.parseInt(response.headers.get("Consort-Version"), 10);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: `${name}-v${version}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  report("Downloaded", response);
}

function report(done, { headers }) {
  const [total, guarded] = ["Total", "Guarded"].map((name) => +headers.get(`Consort-${name}`));
  const remark =
    `An apostrophe was put before ${counted(guarded, "text")} that a spreadsheet would run as a ` +
    "formula. The xlsx download has every value as it is.";
  tell(
    element("p", {}, `${done} ${counted(total, "row")}.`),
    guarded > 0 && element("p.muted", {}, remark),
  );
}
