// Places a directed graph in columns, so that its edges run from left to right.

const SWEEPS = 4;
const BOX_GAP = 14;
const LANE_GAP = 8;

/**
 * Gives each box an `x` and a `y`, and each edge the `lanes` by which it crosses the columns between
 * its ends. An edge that closes a cycle runs backwards, and is marked `isBack`.
 *
 * @param boxes each with a `width` and a `height`
 * @param edges each with a `from` and a `to` among the boxes
 * @returns the size of the whole
 */
export function layOut(boxes, edges, columnGap) {
  for (const box of boxes) Object.assign(box, { column: 0, edges: [], before: [], after: [] });
  for (const edge of edges) edge.from.edges.push(edge);
  for (const box of sortBreakingCycles(boxes)) {
    for (const { to, isBack } of box.edges) {
      if (!isBack) to.column = Math.max(to.column, box.column + 1);
    }
  }

  const columns = [];
  for (const item of [...boxes, ...boxes.flatMap(addLanes)]) {
    columns[item.column] ??= [];
    columns[item.column].push(Object.assign(item, { middle: 0 }));
  }
  for (const column of columns) stack(column, () => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns) stack(column, (item) => level(item, item.before));
    for (const column of columns.toReversed()) stack(column, (item) => level(item, item.after));
  }
  for (const column of columns) {
    stack(column, (item) => level(item, [...item.before, ...item.after]));
  }
  return place(columns, columnGap);
}

/** The boxes, each before all that its forward edges lead to. */
function sortBreakingCycles(boxes) {
  const finished = new Set();
  const open = new Set();
  for (const start of boxes) {
    const path = finished.has(start) ? [] : [{ box: start, next: 0 }];
    while (path.length > 0) {
      const step = path.at(-1);
      const edge = step.box.edges[step.next++];
      open.add(step.box);
      if (!edge) {
        open.delete(step.box);
        finished.add(path.pop().box);
      } else if (open.has(edge.to)) edge.isBack = true;
      else if (!finished.has(edge.to)) path.push({ box: edge.to, next: 0 });
    }
  }
  return [...finished].reverse();
}

/** All the long edges of one box share a lane in each column that they cross. */
function addLanes(box) {
  const lanes = [];
  const link = (left, right) => left.after.push(right) + right.before.push(left);
  for (const edge of box.edges) {
    const crossed = edge.isBack ? 0 : edge.to.column - box.column - 1;
    while (lanes.length < crossed) {
      const last = lanes.at(-1) ?? box;
      lanes.push({ column: last.column + 1, width: 0, height: 0, before: [], after: [] });
      link(last, lanes.at(-1));
    }
    edge.lanes = lanes.slice(0, crossed);
    if (!edge.isBack) link(edge.lanes.at(-1) ?? box, edge.to);
  }
  return lanes;
}

const level = (item, neighbours) =>
  neighbours.length === 0
    ? item.middle
    : neighbours.reduce((sum, each) => sum + each.middle, 0) / neighbours.length;

/** Puts each item as near to its wish as it can: those that would overlap move as one run. */
function stack(column, wishOf) {
  for (const item of column) item.wish = wishOf(item);
  column.sort((one, other) => one.wish - other.wish);
  const runs = [];
  let depth = 0;
  for (const item of column) {
    const room = item.height + (item.height > 0 ? BOX_GAP : LANE_GAP);
    item.depth = depth + room / 2;
    depth += room;
    let run = { sum: item.wish - item.depth, size: 1 };
    while (runs.length > 0 && runs.at(-1).sum / runs.at(-1).size > run.sum / run.size) {
      const above = runs.pop();
      run = { sum: above.sum + run.sum, size: above.size + run.size };
    }
    runs.push(run);
  }
  const shifts = runs.flatMap(({ sum, size }) => Array(size).fill(sum / size));
  for (const [index, item] of column.entries()) item.middle = item.depth + shifts[index];
}

function place(columns, columnGap) {
  const top = Math.min(...columns.map(([first]) => first.middle - first.height / 2));
  let [x, height] = [0, 0];
  for (const column of columns) {
    const width = Math.max(...column.map((item) => item.width));
    for (const item of column) {
      item.x = x;
      item.y = Math.round(item.middle - item.height / 2 - top);
      item.columnWidth = width;
      height = Math.max(height, item.y + item.height);
    }
    x += width + columnGap;
  }
  return { width: x - columnGap, height };
}
