package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A call as it was written. */
record CallArguments(String name, List<Expr> values) {
  int size() {
    return values.size();
  }

  Expr get(int index) {
    return values.get(index);
  }

  boolean is(int index, Type.Kind kind) {
    return get(index).type().kind() == kind && !Literals.isNull(get(index));
  }

  /** An argument, converted as SQL does unasked. */
  Expr as(int index, Type type) {
    if (!CastFunctions.isImplicit(get(index), type)) {
      throw mismatch();
    }
    return CastFunctions.cast(get(index), type);
  }

  /** The same call, with a last argument added if it has fewer than {@code size}. */
  CallArguments orElse(int size, Expr last) {
    return size() >= size
        ? this
        : new CallArguments(name, Stream.concat(values.stream(), Stream.of(last)).toList());
  }

  /** Applies a function to all arguments, each converted to its parameter's type. */
  Expr to(Function function, Type result, Type... parameters) {
    return Functions.apply(
        function,
        result,
        IntStream.range(0, size()).mapToObj(i -> as(i, parameters[i])).toArray(Expr[]::new));
  }

  String text(int index, String role) {
    if (Literals.value(as(index, Type.TEXT)) instanceof String text) {
      return text;
    }
    throw notConstant(role);
  }

  long integer(int index, String role) {
    if (Literals.value(as(index, Type.INT)) instanceof Long number) {
      return number;
    }
    throw notConstant(role);
  }

  MismatchException mismatch() {
    String types =
        values.stream()
            .map(value -> Literals.isNull(value) ? "null" : value.type().toString())
            .collect(Collectors.joining(size() == 2 ? " and " : ", "));
    return MismatchException.type("`" + name + "` cannot be applied to " + types);
  }

  private MismatchException notConstant(String role) {
    return MismatchException.unsupported("the " + role + " of `" + name + "` must be a constant");
  }
}
