package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.FunctionTable.MANY;
import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.DateDomain;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Comparisons, connectives and conditionals. No comparison can fail. */
final class Logic {
  private Logic() {}

  static void define(FunctionTable table) {
    Map.of(
            "=", Function.EQUAL,
            "<>, !=", Function.NOT_EQUAL,
            "<", Function.LESS,
            "<=", Function.LESS_OR_EQUAL,
            ">", Function.GREATER,
            ">=", Function.GREATER_OR_EQUAL,
            "is not distinct from", Function.SAME)
        .forEach((names, test) -> table.add(names, 2, 2, call -> compare(test, call)));
    table.add("and", 1, MANY, call -> connect(Function.AND, call));
    table.add("or", 1, MANY, call -> connect(Function.OR, call));
    table.add("not", Function.NOT, Type.BOOL, Type.BOOL);
    table.add("is null", 1, 1, call -> Expr.test(Function.IS_NULL, call.get(0)));
    table.add("is not null", 1, 1, call -> Expr.test(Function.IS_NOT_NULL, call.get(0)));
    table.add("is true", Function.IS_TRUE, Type.BOOL, Type.BOOL);
    table.add("is false", 1, 1, call -> call("is true", call("not", call.as(0, Type.BOOL))));
    table.add(
        "between",
        3,
        3,
        call ->
            call(
                "and", call(">=", call.get(0), call.get(1)), call("<=", call.get(0), call.get(2))));
    table.add("in", 2, MANY, Logic::in);
    table.addNegation("is distinct from", "is not distinct from");
    table.addNegation("is not true", "is true");
    table.addNegation("is not false", "is false");
    table.addNegation("not between", "between");
    table.addNegation("not in", "in");
    table.add("case", 2, MANY, Logic::choose);
    table.add("coalesce", 1, MANY, call -> alike(Function.COALESCE, call));
    table.add("greatest", 1, MANY, call -> alike(Function.GREATEST, call));
    table.add("least", 1, MANY, call -> alike(Function.LEAST, call));
    table.add(
        "nullif",
        2,
        2,
        call -> {
          Expr value = call.get(0);
          Expr equal = compare(Function.EQUAL, call);
          return Functions.apply(
              Function.CASE, value.type(), equal, Expr.nullOf(value.type()), value);
        });
  }

  private static Expr compare(Function test, CallArguments call) {
    if (call.values().stream().anyMatch(side -> TimeFunctions.yearsAsFloat(side).isPresent())
        && call.values().stream().allMatch(Logic::isWhole)
        && !joinsInts(call)) {
      // The year of an infinite date is no decimal, but it can be compared.
      return Expr.test(test, asFloat(call.get(0)), asFloat(call.get(1)));
    }
    for (int side = 0; side < 2; side++) {
      Expr other = call.get(1 - side);
      Optional<Expr> constant = asTypeOf(call.get(side), other);
      if (constant.isPresent()) {
        return side == 0
            ? Expr.test(test, constant.get(), other)
            : Expr.test(test, other, constant.get());
      }
    }
    call.values().forEach(value -> requireEquality(value.type()));
    Type type;
    try {
      type = CastFunctions.ofOperands(CastFunctions.common(call.values()), call.values());
    } catch (MismatchException unrelated) {
      throw MismatchException.type(
          "cannot compare " + call.get(0).type() + " with " + call.get(1).type());
    }
    if (type.isDecimal() && !call.values().stream().allMatch(value -> holds(type, value))) {
      return compareWide(
          test, CastFunctions.asDecimal(call.get(0)), CastFunctions.asDecimal(call.get(1)));
    }
    return Expr.test(test, Functions.key(call.as(0, type)), Functions.key(call.as(1, type)));
  }

  /** As in a rule's {@code Y = year(D)}, where an index on the column would not serve a float. */
  private static boolean joinsInts(CallArguments call) {
    return call.values().stream().allMatch(side -> side.type().equals(Type.INT))
        && call.values().stream().anyMatch(Expr.Field.class::isInstance);
  }

  private static boolean isWhole(Expr value) {
    return value.type().equals(Type.INT) || (value.type().isDecimal() && value.type().scale() == 0);
  }

  private static Expr asFloat(Expr whole) {
    return TimeFunctions.yearsAsFloat(whole).orElseGet(() -> CastFunctions.cast(whole, Type.FLOAT));
  }

  static void requireEquality(Type type) {
    if (type.equals(Type.TIMETZ)) {
      throw MismatchException.type(
          "values of timetz cannot be grouped or sorted, and only SQL's operators compare them: cast them to time");
    } else if (!type.hasEquality()) {
      String other =
          (type.element().equals(Type.JSON) ? "jsonb" : "text") + (type.isArray() ? "[]" : "");
      throw MismatchException.type(
          "values of " + type + " cannot be compared, grouped or sorted: cast them to " + other);
    }
  }

  private static boolean holds(Type type, Expr value) {
    return Literals.isNull(value) || Magnitude.of(value).compareTo(Magnitude.largest(type)) <= 0;
  }

  /** An equality also compares at the coarser scale, which engines can join on. */
  private static Expr compareWide(Function test, Expr left, Expr right) {
    Expr order = Functions.apply(Function.COMPARE, Type.INT, left, right);
    if (test != Function.EQUAL && test != Function.SAME) {
      return Expr.test(test, order, Expr.of(0));
    }
    Type coarse =
        Type.decimal(Type.MAX_PRECISION, Math.min(left.type().scale(), right.type().scale()));
    return Expr.test(
        Function.AND,
        Expr.test(test, CastFunctions.cast(left, coarse), CastFunctions.cast(right, coarse)),
        test == Function.EQUAL
            ? Expr.test(test, order, Expr.of(0))
            : call("is not true", call("<>", order, Expr.of(0))));
  }

  /** A constant in the other side's type, if that holds it exactly, so a column needs no cast. */
  private static Optional<Expr> asTypeOf(Expr constant, Expr other) {
    Type type = other.type();
    if (Literals.isNull(other)) {
      return Optional.empty();
    } else if (type.equals(Type.DATE) && Literals.value(constant) instanceof LocalDateTime moment) {
      return Optional.of(CastFunctions.cast(constant, type))
          .filter(date -> DateDomain.start(moment.toLocalDate()).equals(moment));
    } else if (!type.isDecimal() && !type.equals(Type.INT)) {
      return Optional.empty();
    }
    return Magnitude.constant(constant)
        .filter(number -> number.stripTrailingZeros().scale() <= type.scale())
        .map(number -> CastFunctions.cast(constant, type))
        .filter(Expr.Literal.class::isInstance);
  }

  private static Expr in(CallArguments call) {
    Expr value = call.get(0);
    List<Expr> tests =
        call.values().stream().skip(1).map(choice -> call("=", value, choice)).toList();
    List<Expr> arguments = new ArrayList<>(List.of(value));
    for (Expr test : tests) {
      if (test instanceof Expr.Call equal
          && equal.function() == Function.EQUAL
          && equal.arguments().get(0).equals(value)
          && Literals.value(equal.arguments().get(1)) != null) {
        arguments.add(equal.arguments().get(1));
      }
    }
    return tests.size() > 1 && arguments.size() == call.size()
        ? new Expr.Call(Function.IN, arguments, Type.BOOL)
        : call("or", tests);
  }

  private static Expr connect(Function connective, CallArguments call) {
    Type[] parameters = Collections.nCopies(call.size(), Type.BOOL).toArray(Type[]::new);
    return call.size() == 1 ? call.as(0, Type.BOOL) : call.to(connective, Type.BOOL, parameters);
  }

  private static Expr alike(Function function, CallArguments call) {
    Type type = CastFunctions.common(call.values());
    if (function != Function.COALESCE && !(type.hasEquality() && type.hasExtremes())) {
      throw call.mismatch();
    }
    return call.to(function, type, Collections.nCopies(call.size(), type).toArray(Type[]::new));
  }

  private static Expr choose(CallArguments written) {
    CallArguments call = written.orElse(written.size() | 1, Expr.nullOf(written.get(1).type()));
    Predicate<Integer> isResult = index -> index % 2 == 1 || index == call.size() - 1;
    List<Integer> indexes = IntStream.range(0, call.size()).boxed().toList();
    Type type = CastFunctions.common(indexes.stream().filter(isResult).map(call::get).toList());
    return call.to(
        Function.CASE,
        type,
        indexes.stream().map(i -> isResult.test(i) ? type : Type.BOOL).toArray(Type[]::new));
  }
}
