package dev.consort.broker.syntax;

import org.jspecify.annotations.Nullable;

/** A clause of a FLWR expression. */
public sealed interface Clause {
  QueryExpr value();

  /** {@code for $variable at $position in value}. */
  record For(String variable, @Nullable String position, QueryExpr value) implements Clause {}

  /** {@code let $variable := value}. */
  record Let(String variable, QueryExpr value) implements Clause {}

  /** {@code where value}. */
  record Where(QueryExpr value) implements Clause {}
}
