package dev.consort.algebra.evaluation;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call whose arguments are compiled. {@link #unary} and its kin make a strict function of it:
 * every argument is evaluated, and the result is null if one of them is.
 */
record CompiledCall<R>(Expr.Call call, List<Scalar<R>> arguments) {
  interface Unary<A> {
    @Nullable Object apply(A value);
  }

  interface Binary<A, B> {
    @Nullable Object apply(A first, B second);
  }

  interface Ternary<A, B, C> {
    @Nullable Object apply(A first, B second, C third);
  }

  Type type() {
    return call.type();
  }

  Type type(int index) {
    return call.arguments().get(index).type();
  }

  int size() {
    return arguments.size();
  }

  Scalar<R> argument(int index) {
    return arguments.get(index);
  }

  /** The arguments as an array, which a loop reads without allocating. */
  @SuppressWarnings("unchecked")
  Scalar<R>[] all() {
    return (Scalar<R>[]) arguments.toArray(Scalar<?>[]::new);
  }

  /** An argument's value if it is a literal, and otherwise null. */
  @Nullable Object literal(int index) {
    return call.arguments().get(index) instanceof Expr.Literal literal ? literal.value() : null;
  }

  /** An argument that {@link Function} promises to be a literal. */
  <T> T constant(int index, Class<T> kind) {
    return kind.cast(Objects.requireNonNull(literal(index)));
  }

  @SuppressWarnings("unchecked")
  <A> Scalar<R> unary(Unary<A> operation) {
    Scalar<R> argument = argument(0);
    return row -> {
      Object value = argument.of(row);
      return value == null ? null : operation.apply((A) value);
    };
  }

  @SuppressWarnings("unchecked")
  <A, B> Scalar<R> binary(Binary<A, B> operation) {
    Scalar<R> left = argument(0);
    Scalar<R> right = argument(1);
    return row -> {
      Object first = left.of(row);
      Object second = right.of(row);
      return first == null || second == null ? null : operation.apply((A) first, (B) second);
    };
  }

  /** As {@link #binary}, for a function that has a use for a null as its second argument. */
  @SuppressWarnings("unchecked")
  <A, B> Scalar<R> withOptional(BiFunction<A, @Nullable B, @Nullable Object> operation) {
    Scalar<R> left = argument(0);
    Scalar<R> right = argument(1);
    return row -> {
      Object first = left.of(row);
      Object second = right.of(row);
      return first == null ? null : operation.apply((A) first, (B) second);
    };
  }

  @SuppressWarnings("unchecked")
  <A, B, C> Scalar<R> ternary(Ternary<A, B, C> operation) {
    Scalar<R> left = argument(0);
    Scalar<R> middle = argument(1);
    Scalar<R> right = argument(2);
    return row -> {
      Object first = left.of(row);
      Object second = middle.of(row);
      Object third = right.of(row);
      return first == null || second == null || third == null
          ? null
          : operation.apply((A) first, (B) second, (C) third);
    };
  }
}
