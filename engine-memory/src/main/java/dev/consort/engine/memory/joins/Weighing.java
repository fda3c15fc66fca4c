package dev.consort.engine.memory.joins;

/** What a stored row's weight is. */
enum Weighing {
  ONE,
  TALLY,
  /** The row is in a change that is being taken back. */
  NEGATED_TALLY
}
