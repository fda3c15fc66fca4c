// A click is lost if what was pressed is replaced before the release, so redrawing waits for that.

const LONGEST_WAIT_MS = 1500;

let pressing = null;
let release = () => {};

addEventListener("pointerdown", () => {
  release();
  pressing = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
});
addEventListener("pointerup", () => setTimeout(release));
addEventListener("pointercancel", () => release());

export const released = () => pressing;
