// Draws boxes and the edges between them, in an area that scrolls, drags and zooms.

import { element, keepingFocus, roving, shape } from "../parts/dom.js";
import { button } from "../parts/pieces.js";
import { layOut } from "./layout.js";

const MARGIN = 24;
const SMALLEST_SCALE = 0.05;
const SMALLEST_READABLE_SCALE = 0.7;
const MOST_PLAIN_EDGES = 200;
const ZOOM_STEP = 1.3;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function graph(label, columnGap) {
  const canvas = element("div.canvas");
  const extent = element("div.extent", {}, canvas);
  const scroller = element("div.scroller", { role: "group", "aria-label": label }, extent);
  let boxes = new Map();
  let edges = [];
  let size = { width: 0, height: 0 };
  let scale = 1;
  let subject = null;

  function zoomTo(wanted) {
    const growth = Math.min(2, Math.max(SMALLEST_SCALE, wanted)) / scale;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
    scale *= growth;
    canvas.style.scale = scale;
    extent.style.width = `${size.width * scale}px`;
    extent.style.height = `${size.height * scale}px`;
    scroller.scrollTo(
      (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
      (scrollTop + clientHeight / 2) * growth - clientHeight / 2,
    );
  }

  const fitting = () =>
    Math.min(
      1,
      (scroller.clientWidth - 2 * MARGIN) / size.width,
      (scroller.clientHeight - 2 * MARGIN) / size.height,
    );

  function highlight({ target }) {
    const box = boxes.get(target.closest(".box"));
    for (const { from, to, path } of edges) {
      path.classList.toggle("lit", from === box || to === box);
    }
  }

  scroller.addEventListener("pointerover", highlight);
  scroller.addEventListener("focusin", highlight);
  scroller.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.pointerType === "mouse") {
      scroller.scrollBy(-event.movementX, -event.movementY);
    }
  });
  roving(canvas, ".stop", (key, from) =>
    nearest([...boxes.values()], boxes.get(from.closest(".box")), key),
  );

  const zoom = element(
    "div.zoom",
    {},
    button("button", "−", () => zoomTo(scale / ZOOM_STEP), { "aria-label": "Zoom out" }),
    button("button", "+", () => zoomTo(scale * ZOOM_STEP), { "aria-label": "Zoom in" }),
    button("button", "Fit", () => zoomTo(fitting())),
  );

  return {
    element: element("div.graph", {}, scroller, zoom),

    /**
     * Call it once the graph is in the page, which measures the boxes.
     *
     * @param nodes elements of the class `box`. The arrows move among the links of the class `stop`
     * @param links pairs of those
     * @param ofSubject while it stays the same, so do the zoom and the part in view
     */
    draw(nodes, links, ofSubject) {
      keepingFocus(canvas, () => {
        canvas.replaceChildren(...nodes);
        for (const [index, link] of canvas.querySelectorAll("a").entries()) {
          link.tabIndex = index === 0 ? 0 : -1;
        }
      });
      boxes = new Map(
        nodes.map((node) => [node, { node, width: node.offsetWidth, height: node.offsetHeight }]),
      );
      edges = links.map(([from, to]) => ({ from: boxes.get(from), to: boxes.get(to) }));
      size = layOut([...boxes.values()], edges, columnGap);
      for (const { node, x, y } of boxes.values()) node.style.translate = `${x}px ${y}px`;
      for (const edge of edges) {
        edge.path = shape(edge.isBack ? "path.back" : "path", { d: course(edge) });
      }
      canvas.classList.toggle("dense", edges.length > MOST_PLAIN_EDGES);
      const paths = edges.map(({ path }) => path);
      canvas.prepend(shape("svg", { ...size, "aria-hidden": "true" }, paths));

      if (subject === ofSubject) return zoomTo(scale);
      subject = ofSubject;
      zoomTo(Math.max(SMALLEST_READABLE_SCALE, fitting()));
      scroller.scrollTo(0, boxes.get(nodes[0]).y * scale - scroller.clientHeight / 2);
    },
  };
}

const stopOf = ({ node }) => (node.matches(".stop") ? node : node.querySelector(".stop"));

const middle = (box) => box.y + box.height / 2;

function course({ from, to, lanes, isBack }) {
  let [x, y] = [from.x + from.width, middle(from)];
  if (isBack) {
    const below = Math.max(from.y + from.height, to.y + to.height) + 28;
    const [start, end] = [from.x + from.width / 2, to.x + to.width / 2];
    return `M${start} ${y}C${start} ${below + 20} ${end} ${below + 20} ${end} ${middle(to)}`;
  }
  let path = `M${x} ${y}`;
  x = from.x + from.columnWidth;
  for (const stop of [...lanes, to]) {
    const bend = (x + stop.x) / 2;
    path += `H${x}C${bend} ${y} ${bend} ${middle(stop)} ${stop.x} ${middle(stop)}`;
    [x, y] = [stop.x + stop.columnWidth, middle(stop)];
  }
  return path;
}

/** The closest link in an arrow's direction. Up and down stay in one column. */
function nearest(boxes, from, key) {
  if (!Object.hasOwn(DIRECTIONS, key)) return null;
  const [across, down] = DIRECTIONS[key];
  const distance = (box) => 100 * Math.abs(box.x - from.x) + Math.abs(middle(box) - middle(from));
  const [closest] = boxes
    .filter((box) => stopOf(box) && Math.sign(box.x - from.x) === across)
    .filter((box) => across !== 0 || Math.sign(box.y - from.y) === down)
    .sort((one, other) => distance(one) - distance(other));
  return closest && stopOf(closest);
}
