package dev.consort.algebra.evaluation;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Comparisons, and the functions that have rules of their own for null. */
final class LogicOperations {
  private LogicOperations() {}

  /** {@code AND} or {@code OR}: it stops at the first argument whose value is {@code decisive}. */
  static <R> Scalar<R> connective(CompiledCall<R> call, boolean decisive) {
    Scalar<R>[] arguments = call.all();
    return row -> {
      Boolean result = !decisive;
      for (Scalar<R> argument : arguments) {
        Object value = argument.of(row);
        if (value == null) {
          result = null;
        } else if ((boolean) value == decisive) {
          return value;
        }
      }
      return result;
    };
  }

  /**
   * A comparison, given its result where the left side is less than, equal to and above the right.
   */
  static <R> Scalar<R> comparison(
      CompiledCall<R> call, boolean less, boolean equal, boolean greater) {
    if (less == greater && call.type(0).equals(Type.TEXT)) {
      return call.binary((left, right) -> left.equals(right) == equal);
    }
    Domain order = Domain.of(call.type(0));
    return call.binary(
        (left, right) -> {
          int sign = order.compare(left, right);
          return sign == 0 ? equal : sign < 0 ? less : greater;
        });
  }

  static <R> Scalar<R> same(CompiledCall<R> call) {
    Comparator<@Nullable Object> order = Comparator.nullsFirst(Domain.of(call.type(0)));
    Scalar<R> left = call.argument(0);
    Scalar<R> right = call.argument(1);
    return row -> order.compare(left.of(row), right.of(row)) == 0;
  }

  static <R> Scalar<R> test(CompiledCall<R> call, Predicate<@Nullable Object> test) {
    Scalar<R> argument = call.argument(0);
    return row -> test.test(argument.of(row));
  }

  static <R> Scalar<R> choice(CompiledCall<R> call) {
    Scalar<R>[] arguments = call.all();
    int last = arguments.length - 1;
    return row -> {
      for (int at = 0; at < last; at += 2) {
        if (arguments[at].of(row) instanceof Boolean holds && holds) {
          return arguments[at + 1].of(row);
        }
      }
      return arguments[last].of(row);
    };
  }

  static <R> Scalar<R> coalesce(CompiledCall<R> call) {
    Scalar<R>[] arguments = call.all();
    return row -> {
      Object value = null;
      for (int at = 0; value == null && at < arguments.length; at++) {
        value = arguments[at].of(row);
      }
      return value;
    };
  }

  static <R> Scalar<R> greatest(CompiledCall<R> call, Comparator<Object> order) {
    Scalar<R>[] arguments = call.all();
    return row -> {
      Object best = null;
      for (Scalar<R> argument : arguments) {
        Object value = argument.of(row);
        if (value != null && (best == null || order.compare(value, best) > 0)) {
          best = value;
        }
      }
      return best;
    };
  }

  static <R> Scalar<R> attempt(Scalar<R> argument) {
    return row -> {
      try {
        return argument.of(row);
      } catch (ConsortException failure) {
        if (failure.problems().get(0).category() != Problem.Category.EVALUATION) {
          throw failure;
        }
        return null;
      }
    };
  }

  static <R> Scalar<R> among(CompiledCall<R> call) {
    Set<Object> members =
        call.type(0).equals(Type.TEXT) ? new HashSet<>() : new TreeSet<>(Domain.of(call.type(0)));
    for (Expr member : call.call().arguments().subList(1, call.size())) {
      members.add(Objects.requireNonNull(Evaluator.constant(member)));
    }
    return call.unary(members::contains);
  }
}
