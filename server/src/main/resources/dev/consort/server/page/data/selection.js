/**
 * The relations that a filter picks. `name` is that relation, `+name` adds all that it is made
 * from, and `name+` all that is made from it. A number beside the plus limits the steps, `*` stands
 * for any letters, and several terms add up. A plain word that is no name picks those that hold it.
 * A name with a space goes in double quotes.
 */
export function select(relations, filter) {
  const terms = filter.toLowerCase().match(/(?:"[^"]*"?|[^\s,"])+/g);
  if (!terms) return relations;

  const names = relations.map(({ name }) => name);
  const upstream = new Map(relations.map(({ name, reads }) => [name, reads]));
  const downstream = new Map(names.map((name) => [name, []]));
  for (const { name, reads } of relations) {
    for (const read of reads) downstream.get(read).push(name);
  }

  const picked = new Set(
    terms.flatMap((term) => {
      const [, up, pattern, down] = /^(?:(\d*)\+)?(.*?)(?:\+(\d*))?$/.exec(term);
      const named = matching(names, pattern.replaceAll('"', ""));
      return [...reach(named, upstream, steps(up)), ...reach(named, downstream, steps(down))];
    }),
  );
  return relations.filter(({ name }) => picked.has(name));
}

function steps(written) {
  if (written === undefined) return 0;
  return written === "" ? Infinity : Number(written);
}

function matching(names, pattern) {
  const pieces = pattern.split(/\*+/).map((piece) => piece.replace(/[$()+.?[\\\]^{|}]/g, "\\$&"));
  const whole = new RegExp(`^${pieces.join(".*")}$`);
  const exact = names.filter((name) => whole.test(name.toLowerCase()));
  return exact.length ? exact : names.filter((name) => name.toLowerCase().includes(pattern));
}

function reach(start, neighbours, mostSteps) {
  const found = new Set(start);
  for (let step = 0, edge = start; step < mostSteps && edge.length; step++) {
    edge = [...new Set(edge.flatMap((name) => neighbours.get(name)))];
    edge = edge.filter((name) => !found.has(name));
    for (const name of edge) found.add(name);
  }
  return found;
}
