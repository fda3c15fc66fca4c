package dev.consort.broker.syntax;

import java.util.List;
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

  /** {@code group by $key, …}. */
  record Group(List<String> keys) implements Clause {
    @Override
    public QueryExpr value() {
      return new QueryExpr.Sequence(keys.stream().<QueryExpr>map(QueryExpr.Variable::new).toList());
    }
  }
}
