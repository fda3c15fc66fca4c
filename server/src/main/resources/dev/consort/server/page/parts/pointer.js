// Keeps a page that changes by itself from taking a click for something that it was not meant for.

const LONGEST_WAIT_MS = 1500;
const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;

let pressing = null;
let release = () => {};
let lastClick = null;

/** A click is lost if what was pressed is replaced before the release, so redrawing waits for it. */
export const released = () => pressing;

addEventListener("pointerdown", () => {
  release();
  pressing = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
});
addEventListener("pointerup", () => setTimeout(release));
addEventListener("pointercancel", () => release());

function controlOf(target) {
  const control = target?.closest("[data-key], a, button, label, input");
  return control?.dataset.key ?? control;
}

/** The second half of a double tap must not press what the first has put under the finger. */
function isStray({ x, y, timeStamp }) {
  return (
    lastClick !== null &&
    timeStamp - lastClick.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(x - lastClick.x, y - lastClick.y) < FINGER_PX &&
    controlOf(document.elementFromPoint(lastClick.x, lastClick.y)) !== lastClick.control
  );
}

function screenClick(event) {
  // The keyboard and scripts make clicks too, with no count.
  if (event.detail === 0) return;
  if (isStray(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    const { x, y, timeStamp } = event;
    lastClick = { x, y, timeStamp, control: controlOf(document.elementFromPoint(x, y)) };
  }
}

addEventListener("click", screenClick, true);
