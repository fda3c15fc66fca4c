package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Infinite;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Evaluates the calls over constants that are common in filters, so that they are plain literals.
 * One that would fail is left for the engine, which fails only if a row reaches it.
 */
final class Folding {
  private static final Set<Function> FOLDED =
      EnumSet.of(
          Function.CAST,
          Function.NARROW,
          Function.NEGATE,
          Function.ADD,
          Function.SUBTRACT,
          Function.MULTIPLY,
          Function.DIVIDE,
          Function.SHIFT,
          Function.AT_ZONE,
          Function.ARRAY_OF);

  private Folding() {}

  static Expr fold(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    if (call.function().nulls() == Function.Nulls.STRICT
        && arguments.stream().anyMatch(Literals::isNull)) {
      // A typed null, unlike a null literal, keeps its type in the calls around it.
      return new Expr.Call(Function.COALESCE, List.of(Expr.nullOf(call.type())), call.type());
    }
    // A text literal would stand for a date or an interval, where a computed text does not.
    if (!FOLDED.contains(call.function())
        || call.type().equals(Type.TEXT)
        || !arguments.stream().allMatch(Literals::isConstant)) {
      return call;
    }
    try {
      Object value = Objects.requireNonNull(Evaluator.constant(call));
      return isWritable(value) ? Literals.of(value, call.type()) : call;
    } catch (ConsortException fails) {
      return call;
    }
  }

  private static boolean isWritable(Object value) {
    return !(value instanceof Temporal moment)
        || value instanceof LocalTime
        || Infinite.of(value) != null
        || DateDomain.isOrdinary(moment.get(ChronoField.YEAR));
  }
}
