package dev.consort.algebra.plan;

/** How a write may bring derived rows up to date. */
public enum Strategy {
  /** Whichever is estimated to be cheaper, relation by relation. */
  AUTO,
  /** Never rebuilds what can be maintained. */
  INCREMENTAL,
  /** Rebuilds whatever the change reaches. */
  RECOMPUTE
}
