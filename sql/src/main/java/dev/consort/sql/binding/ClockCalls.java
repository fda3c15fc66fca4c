package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Subquery;
import org.jspecify.annotations.Nullable;

/**
 * {@code now()}, {@code current_date} and their like. Each reads the project's clock as a subquery
 * would.
 */
final class ClockCalls {
  private final Expressions expressions;
  private @Nullable Expr now;

  ClockCalls(Expressions expressions) {
    this.expressions = expressions;
  }

  /** The value of a name for which {@link SqlExpression#readsClock} holds. */
  Expr bind(String name) {
    Expr instant = now();
    if (name.equals("current_date")) {
      return Functions.cast(instant, Type.DATE);
    }
    if (name.equals("current_time")) {
      return ZonedTimes.ofInstant(instant);
    }
    if (name.startsWith("localtime")) {
      return Functions.cast(instant, name.equals("localtime") ? Type.TIME : Type.TIMESTAMP);
    }
    return instant;
  }

  private Expr now() {
    if (now == null) {
      Environment environment = expressions.environment();
      Expr utc = expressions.attach(Subquery.clock(environment.context()));
      Type zoned = Type.timestamptz(environment.catalog().types().zone());
      now = Functions.cast(Functions.call("timezone", Expr.of(Type.UTC), utc), zoned);
    }
    return now;
  }
}
