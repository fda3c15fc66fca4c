package dev.consort.broker.syntax;

import org.jspecify.annotations.Nullable;

/** A clause of a FLWR expression. */
public sealed interface Clause {
  Expr value();

  /** {@code for $variable at $position in value}. */
  record For(String variable, @Nullable String position, Expr value) implements Clause {}

  /** {@code let $variable := value}. */
  record Let(String variable, Expr value) implements Clause {}

  /** {@code where value}. */
  record Where(Expr value) implements Clause {}
}
