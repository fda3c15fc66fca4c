package dev.consort.broker.plan;

/** A kind of sharing or a shortcut. None changes a result; they are turned off to be measured. */
public enum Optimization {
  /** The automaton matches the paths in conditions, as it always does those of {@code for}. */
  WHERE_PATHS,
  /** The automaton matches the paths that results are built from. */
  RETURN_PATHS,
  /** A join merges, and skips duplicate elimination, where the query shows that it may. */
  QUERY_MERGES,
  /** Plans, joins, constructed results and serialised nodes are shared between queries. */
  SHARED_OPERATORS,
  /** Constants are indexed, and bindings semijoined with the nodes that the index finds. */
  CONSTANT_INDEX
}
