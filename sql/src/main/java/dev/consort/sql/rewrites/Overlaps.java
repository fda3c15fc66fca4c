package dev.consort.sql.rewrites;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import java.util.List;
import java.util.stream.Stream;

/** {@code (start, end) OVERLAPS (start, end)}, where an interval may stand for an end. */
public final class Overlaps {
  public static final String FORM = "write `(start, end) OVERLAPS (start, end)`";

  private Overlaps() {}

  /** Its ends in order. If one is null, the other is its start. */
  private record Span(Expr start, Expr end) {
    static Span of(List<Expr> written, Type type) {
      Expr from = Functions.coerce(written.get(0), type);
      Expr second = written.get(1);
      Expr to =
          second.type().equals(Type.INTERVAL)
              ? call("+", from, second)
              : Functions.coerce(second, type);
      return new Span(
          call("least", from, to),
          DerivedFunctions.strict(List.of(from, to), call("greatest", from, to)));
    }

    /** Given that it starts later. PostgreSQL says null rather than false if it has no end. */
    Expr startsWithin(Span earlier) {
      return call("or", call("<", start, earlier.end), call("<>", end, end));
    }
  }

  public static Expr of(List<Expr> left, List<Expr> right) {
    Type type =
        Stream.concat(left.stream(), right.stream())
            .map(Expr::type)
            .filter(it -> it.kind() == Type.Kind.TIMESTAMPTZ || it.equals(Type.TIME))
            .findFirst()
            .orElse(Type.TIMESTAMP);
    Span first = Span.of(left, type);
    Span second = Span.of(right, type);
    return call(
        "case",
        call(">", first.start, second.start),
        first.startsWithin(second),
        call("<", first.start, second.start),
        second.startsWithin(first),
        DerivedFunctions.strict(List.of(first.end, second.end), Expr.of(true)));
  }
}
