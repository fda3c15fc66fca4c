package dev.consort.engine.memory.joins;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.values.Interval;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions over a batch. Fields, constants, comparisons, tests for null, ranks and some
 * times are worked out on codes. Everything else is decoded for the {@link Evaluator}.
 */
record VectorFormulas(Registers registers) {
  private static final Map<Expr, Long> EVEN_UNITS =
      Map.of(
          Expr.of("second"),
          Interval.SECOND,
          Expr.of("minute"),
          Interval.MINUTE,
          Expr.of("hour"),
          Interval.HOUR,
          Expr.of("day"),
          Interval.DAY);

  VectorFormula[] compileAll(List<Expr> expressions) {
    return expressions.stream().map(this::compile).toArray(VectorFormula[]::new);
  }

  VectorFormula compile(Expr expression) {
    if (expression instanceof Expr.Field field) {
      int register = registers.of(field);
      return batch -> batch.vector(register);
    }
    if (expression instanceof Expr.Literal literal) {
      return new Constant(literal.value(), new Coding(literal.type()), registers.fresh());
    }
    Expr.Call call = (Expr.Call) expression;
    List<Expr> arguments = call.arguments();
    int truths = truthsOf(call.function());
    if (truths != 0 && Coding.isAlike(arguments.get(0).type(), arguments.get(1).type())) {
      return comparison(call, truths);
    }
    boolean testsNull =
        call.function() == Function.IS_NULL || call.function() == Function.IS_NOT_NULL;
    if (testsNull && arguments.get(0) instanceof Expr.Field) {
      return nullTest(arguments.get(0), call.function() == Function.IS_NULL);
    }
    if (call.function() == Function.NEXT_RANK) {
      return nextRank(arguments.get(0));
    }
    if (call.function() == Function.AT_ZONE && arguments.get(1).equals(Expr.of(Type.UTC))) {
      // An instant has the code of its timestamp in UTC.
      return compile(arguments.get(0));
    }
    Long unit = call.function() == Function.DATE_TRUNC ? EVEN_UNITS.get(arguments.get(0)) : null;
    return unit == null ? evaluated(call) : truncated(call, unit);
  }

  Scalar<RegisterBatch> scalar(Expr expression) {
    return Evaluator.compile(
        expression,
        field -> {
          int register = registers.of(field);
          Coding coding = new Coding(field.type());
          return batch -> coding.decode(batch.vector(register)[batch.at], batch.dictionary());
        });
  }

  /** A bit for each sign of the difference under which a comparison holds: below, zero, above. */
  private static int truthsOf(Function function) {
    return switch (function) {
      case LESS -> 0b001;
      case EQUAL, SAME -> 0b010;
      case LESS_OR_EQUAL -> 0b011;
      case GREATER -> 0b100;
      case NOT_EQUAL -> 0b101;
      case GREATER_OR_EQUAL -> 0b110;
      default -> 0;
    };
  }

  private VectorFormula comparison(Expr.Call call, int truths) {
    Type type = call.arguments().get(0).type();
    VectorFormula left = compile(call.arguments().get(0));
    VectorFormula right = compile(call.arguments().get(1));
    Coding coding = new Coding(type);
    boolean ignoresOrder = truths == 0b010 || truths == 0b101;
    boolean matchesNulls = call.function() == Function.SAME;
    int register = registers.fresh();
    return batch -> {
      long[] lefts = left.of(batch);
      long[] rights = right.of(batch);
      long[] results = batch.vector(register);
      ValueDictionary dictionary = batch.dictionary();
      for (int at = 0; at < batch.size; at++) {
        long one = lefts[at];
        long other = rights[at];
        if (one == ValueDictionary.NULL || other == ValueDictionary.NULL) {
          results[at] = !matchesNulls ? ValueDictionary.NULL : one == other ? 1 : 0;
        } else {
          int order =
              ignoresOrder ? Long.compare(one, other) : coding.compare(one, other, dictionary);
          results[at] = truths >> (Integer.signum(order) + 1) & 1;
        }
      }
      return results;
    };
  }

  private VectorFormula nullTest(Expr value, boolean holdsOfNull) {
    VectorFormula tested = compile(value);
    int register = registers.fresh();
    return batch -> {
      long[] codes = tested.of(batch);
      long[] results = batch.vector(register);
      for (int at = 0; at < batch.size; at++) {
        results[at] = (codes[at] == ValueDictionary.NULL) == holdsOfNull ? 1 : 0;
      }
      return results;
    };
  }

  /** Ranks are small and never null. */
  private VectorFormula nextRank(Expr rank) {
    VectorFormula[] ranks =
        compileAll(
            rank instanceof Expr.Call call && call.function() == Function.GREATEST
                ? call.arguments()
                : List.of(rank));
    int register = registers.fresh();
    return batch -> {
      long[] results = batch.vector(register);
      for (int each = 0; each < ranks.length; each++) {
        long[] values = ranks[each].of(batch);
        for (int at = 0; at < batch.size; at++) {
          results[at] = each == 0 ? values[at] + 1 : Math.max(results[at], values[at] + 1);
        }
      }
      return results;
    };
  }

  private VectorFormula truncated(Expr.Call call, long microseconds) {
    VectorFormula moments = compile(call.arguments().get(1));
    Scalar<RegisterBatch> scalar = scalar(call);
    Coding coding = new Coding(call.type());
    int register = registers.fresh();
    return batch -> {
      long[] codes = moments.of(batch);
      long[] results = batch.vector(register);
      for (int at = 0; at < batch.size; at++) {
        long code = codes[at];
        if (ValueDictionary.isPlain(code)) {
          results[at] = code - Math.floorMod(code, microseconds);
        } else {
          batch.at = at;
          results[at] = coding.encode(scalar.of(batch), batch.dictionary());
        }
      }
      return results;
    };
  }

  private VectorFormula evaluated(Expr expression) {
    Scalar<RegisterBatch> scalar = scalar(expression);
    Coding coding = new Coding(expression.type());
    int register = registers.fresh();
    return batch -> {
      long[] results = batch.vector(register);
      for (batch.at = 0; batch.at < batch.size; batch.at++) {
        batch.values[batch.at] = scalar.of(batch);
      }
      coding.encodeAll(batch.values, batch.size, results, batch.dictionary(), batch.probes);
      Arrays.fill(batch.values, 0, batch.size, null);
      return results;
    };
  }

  /** Its code is looked up again once the dictionary has forgotten any. */
  private static final class Constant implements VectorFormula {
    private record Known(long code, int truncations) {}

    private final @Nullable Object value;
    private final Coding coding;
    private final int register;
    private Known known = new Known(0, -1);

    Constant(@Nullable Object value, Coding coding, int register) {
      this.value = value;
      this.coding = coding;
      this.register = register;
    }

    @Override
    public long[] of(RegisterBatch batch) {
      ValueDictionary dictionary = batch.dictionary();
      Known now = known;
      if (now.truncations() != dictionary.truncations()) {
        now = new Known(coding.encode(value, dictionary), dictionary.truncations());
        known = now;
      }
      long[] vector = batch.vector(register);
      Arrays.fill(vector, 0, batch.size, now.code());
      return vector;
    }
  }
}
