package dev.consort.broker.plan;

import org.jspecify.annotations.Nullable;

/**
 * An expression, planned.
 *
 * @param ifAny what a message needs for there to be any item
 * @param ifTrue what it needs for the result to be neither empty nor false
 * @param operand the nodes whose values the result is, if an index could read them in its place
 */
record Planned(
    Operator operator, ItemShape shape, Needs ifAny, Needs ifTrue, @Nullable Operand operand) {

  /** An expression whose result is never just {@code false}. */
  static Planned of(Operator operator, ItemShape shape, Needs needs) {
    return new Planned(operator, shape, needs, needs, Operand.of(shape, needs));
  }

  /** Plain values, which any message may yield. */
  static Planned value(Operator operator, Needs ifTrue) {
    return new Planned(operator, ItemShape.unknown(false), Needs.NOTHING, ifTrue, null);
  }

  Planned computedBy(Operator other) {
    return new Planned(other, shape, ifAny, ifTrue, operand);
  }

  Planned reading(@Nullable Operand other) {
    return new Planned(operator, shape, ifAny, ifTrue, other);
  }
}
