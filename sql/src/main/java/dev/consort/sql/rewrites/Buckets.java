package dev.consort.sql.rewrites;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.sql.rewrites.DerivedFunctions.unless;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.values.ArrayValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts numbers and times into buckets of one width. */
final class Buckets {
  private static final Expr ZERO = Expr.of(0);
  private static final Expr ONE = Expr.of(1);

  private Buckets() {}

  static Expr widthBucket(List<Expr> arguments) {
    if (arguments.size() < 4) {
      return amongBounds(arguments);
    }
    Type common = Functions.commonType(arguments.subList(0, 3));
    if (!common.isNumber()) {
      throw Problem.of(Category.TYPE, "`width_bucket` cannot be applied to " + common).exception();
    }
    boolean floats = common.equals(Type.FLOAT) || common.equals(Type.REAL);
    Type type =
        floats
            ? Type.FLOAT
            : common.equals(Type.NUMERIC)
                ? common
                : Type.decimal(Type.MAX_PRECISION, common.scale());
    Expr value = Functions.cast(arguments.get(0), type);
    Expr from = Functions.cast(arguments.get(1), type);
    Expr to = Functions.cast(arguments.get(2), type);
    Expr count = Functions.coerce(arguments.get(3), Type.INT);

    Expr scaled = call("*", count, call("-", value, from));
    Expr width = call("-", to, from);
    Expr whole = floats ? call("floor", call("/", scaled, width)) : call("div", scaled, width);
    Expr rising = call("<", from, to);
    Expr bucket =
        call(
            "case",
            call("case", rising, call("<", value, from), call(">", value, from)),
            ZERO,
            call("case", rising, call(">=", value, to), call("<=", value, to)),
            call("+", count, ONE),
            call("least", call("+", Functions.cast(whole, Type.INT), ONE), count));
    bucket = unless(call("=", from, to), "lower bound cannot equal upper bound", bucket);
    if (floats) {
      Expr farthest = call("greatest", call("abs", from), call("abs", to));
      Expr infinite = call(">=", farthest, floatOf("Infinity"));
      Expr undefined = call("=", call("greatest", value, from, to), floatOf("NaN"));
      bucket = unless(infinite, "lower and upper bounds must be finite", bucket);
      bucket = unless(undefined, "operand, lower bound, and upper bound cannot be NaN", bucket);
    }
    return DerivedFunctions.strict(
        arguments, unless(call("<=", count, ZERO), "count must be greater than zero", bucket));
  }

  /** How many of some rising bounds a value has reached. */
  private static Expr amongBounds(List<Expr> arguments) {
    if (arguments.size() > 2
        || !(Literals.value(arguments.get(1)) instanceof ArrayValue bounds)
        || bounds.contains(null)) {
      throw Problem.of(
              Category.UNSUPPORTED,
              "`width_bucket` takes two bounds and a count, or a constant array without nulls")
          .exception();
    }
    List<Expr> branches = new ArrayList<>();
    for (Object bound : bounds) {
      branches.add(
          call(
              "<",
              arguments.get(0),
              Literals.of(Objects.requireNonNull(bound), bounds.type().element())));
      branches.add(Expr.of(branches.size() / 2));
    }
    branches.addAll(List.of(call("is not null", arguments.get(0)), Expr.of(bounds.size())));
    return call("case", branches);
  }

  private static Expr floatOf(String text) {
    return Functions.cast(Expr.of(text), Type.FLOAT);
  }

  static Expr dateBin(List<Expr> arguments) {
    Expr stride = Functions.coerce(arguments.get(0), Type.INTERVAL);
    Optional<Type> instants =
        arguments.stream()
            .map(Expr::type)
            .filter(it -> it.kind() == Type.Kind.TIMESTAMPTZ)
            .findFirst();
    if (instants.isPresent()) {
      Expr utc = Expr.of(Type.UTC);
      Stream<Expr> moments =
          arguments.stream()
              .skip(1)
              .map(it -> call("timezone", utc, Functions.coerce(it, instants.get())));
      return Functions.cast(
          call("timezone", utc, dateBin(Stream.concat(Stream.of(stride), moments).toList())),
          instants.get());
    }
    Expr moment = Functions.coerce(arguments.get(1), Type.TIMESTAMP);
    Expr origin = Functions.coerce(arguments.get(2), Type.TIMESTAMP);
    Expr width = microseconds(stride);
    Expr signed = call("%", call("-", microseconds(moment), microseconds(origin)), width);
    Expr past = call("%", call("+", signed, width), width);
    Expr microsecond = Functions.cast(Expr.of("1 microsecond"), Type.INTERVAL);
    Expr start = call("-", moment, call("*", microsecond, past));
    Expr hasMonths =
        call("or", call("<>", call("year", stride), ZERO), call("<>", call("month", stride), ZERO));
    Expr bin =
        unless(
            hasMonths,
            "timestamps cannot be binned into intervals containing months or years",
            unless(call("<=", width, ZERO), "stride must be greater than zero", start));
    bin = unless(call("is null", origin.finite()), "origin out of range", bin);
    return DerivedFunctions.strict(
        arguments, call("case", call("is null", moment.finite()), moment, bin));
  }

  private static Expr microseconds(Expr value) {
    Expr seconds = call("extract", Expr.of("epoch"), value);
    return Functions.cast(call("*", seconds, Expr.of(1_000_000)), Type.INT);
  }
}
