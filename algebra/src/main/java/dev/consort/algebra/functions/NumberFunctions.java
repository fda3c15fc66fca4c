package dev.consort.algebra.functions;

import static dev.consort.algebra.Type.FLOAT;
import static dev.consort.algebra.functions.Arithmetic.number;
import static dev.consort.algebra.functions.Functions.apply;
import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Rounding, powers, logarithms and angles. */
final class NumberFunctions {
  private static final Expr RADIANS_A_DEGREE = Literals.of(Math.PI / 180);

  private NumberFunctions() {}

  static void define(FunctionTable table) {
    table.add("abs", 1, 1, call -> Arithmetic.ofSameType(Function.ABS, number(call, 0)));
    table.add("sign", 1, 1, call -> whole(Function.SIGN, call));
    table.add("floor", 1, 1, call -> whole(Function.FLOOR, call));
    table.add("ceil, ceiling", 1, 1, call -> whole(Function.CEIL, call));
    table.add("round", 1, 2, call -> toPlaces(Function.ROUND, call));
    table.add("trunc", 1, 2, call -> toPlaces(Function.TRUNC, call));
    for (Function function :
        List.of(
            Function.SQRT,
            Function.CBRT,
            Function.EXP,
            Function.LN,
            Function.LOG10,
            Function.SIN,
            Function.COS,
            Function.TAN,
            Function.ASIN,
            Function.ACOS,
            Function.ATAN)) {
      table.add(function.name().toLowerCase(Locale.ROOT), function, FLOAT, FLOAT);
    }
    table.add("atan2", Function.ATAN2, FLOAT, FLOAT, FLOAT);
    table.add("power, pow, ^", Function.POWER, FLOAT, FLOAT, FLOAT);
    table.add(
        "log",
        1,
        2,
        call ->
            call.size() == 1
                ? call.to(Function.LOG10, FLOAT, FLOAT)
                : call("/", call("log10", call.as(1, FLOAT)), call("log10", call.as(0, FLOAT))));
    table.add("pi", 0, 0, call -> Literals.of(Math.PI));
    table.add("degrees", 1, 1, call -> call("/", call.as(0, FLOAT), RADIANS_A_DEGREE));
    table.add("radians", 1, 1, call -> call("*", call.as(0, FLOAT), RADIANS_A_DEGREE));
    table.add("trim_scale", Function.CANONICAL, Type.NUMERIC, Type.NUMERIC);
    table.add("div", 2, 2, NumberFunctions::wholeQuotient);
    table.add("to_number", 2, 2, NumberFunctions::read);
  }

  /** PostgreSQL makes some number of nearly any text. Here a text must have the format. */
  private static Expr read(CallArguments call) {
    String written = call.text(1, "format");
    String format =
        written
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^FM", "")
            .replace('G', ',')
            .replace('D', '.')
            .replace('0', '9');
    if (!format.matches("(9{1,38}|9{1,3}(,999){1,12})([.]9{1,37})?")) {
      throw MismatchException.unsupported(
          "the format of `to_number` may have only digits, separators of thousands and a point");
    }
    String[] sides = format.split("[.]", -1);
    int digits = sides[0].replace(",", "").length();
    int places = sides.length > 1 ? sides[1].length() : 0;
    Expr text = call.as(0, Type.TEXT);
    Expr bare = call("replace", text, Expr.of(","), Expr.of(""));
    String grouped = format.contains(",") ? "|[0-9]{1,3}(,[0-9]{3})+" : "";
    Expr fits =
        call(
            "and",
            call("~", text, Expr.of("^-?([0-9]+" + grouped + ")([.][0-9]+)?$")),
            call(
                "~", bare, Expr.of("^-?[0-9]{1," + digits + "}" + (places > 0 ? "([.]|$)" : "$"))));
    Expr kept =
        call(
            "substring",
            bare,
            Expr.of("^-?[0-9]+" + (places > 0 ? "(?:[.][0-9]{1," + places + "})?" : "")));
    Expr misfit = call("||", text, Expr.of(" does not have the format " + written));
    return call(
        "case",
        fits,
        CastFunctions.cast(kept, Type.NUMERIC),
        apply(Function.FAIL, Type.NUMERIC, misfit));
  }

  /** As in PostgreSQL, an int becomes a float. */
  private static Expr whole(Function function, CallArguments call) {
    Expr value = number(call, 0);
    if (value.type().equals(Type.NUMERIC)) {
      return apply(function, Type.NUMERIC, value);
    }
    return value.type().isDecimal()
        ? apply(
            function, CastFunctions.decimal(CastFunctions.wholeDigits(value.type()) + 1, 0), value)
        : call.to(function, FLOAT, FLOAT);
  }

  private static Expr toPlaces(Function function, CallArguments call) {
    Expr value = number(call, 0);
    if (call.size() == 1 && !value.type().isDecimal()) {
      return whole(function, call);
    }
    long places = call.size() == 1 ? 0 : call.integer(1, "number of places");
    if (places <= -Type.MAX_PRECISION || places >= Type.MAX_PRECISION) {
      throw MismatchException.type("`" + call.name() + "` takes fewer than 38 places");
    }
    int scale = (int) Math.max(places, 0);
    if (value.type().equals(Type.NUMERIC)) {
      // The places are fixed now, so the result is a decimal, which engines compute with directly.
      return CastFunctions.cast(
          apply(function, Type.NUMERIC, value, Expr.of(places)),
          Type.decimal(Type.MAX_PRECISION, scale));
    } else if (value.type().equals(Type.REAL)) {
      return call(call.name(), CastFunctions.cast(value, FLOAT), Expr.of(places));
    } else if (value.type().equals(FLOAT)) {
      // Through a decimal, as `round(x::numeric, n)` goes; floats this large have no such places.
      Expr exact =
          CastFunctions.cast(value, Type.decimal(Type.MAX_PRECISION, Math.min(scale + 16, 22)));
      return call(
          "case",
          call("<", call("abs", value), Literals.of(1e15)),
          CastFunctions.cast(call(call.name(), exact, Expr.of(places)), FLOAT),
          value);
    }
    Expr exact = CastFunctions.asDecimal(value);
    Type type = CastFunctions.decimal(CastFunctions.wholeDigits(exact.type()) + 1, scale);
    return places >= exact.type().scale()
        ? CastFunctions.cast(exact, type)
        : apply(function, type, exact, Expr.of(places));
  }

  private static Expr wholeQuotient(CallArguments call) {
    Expr dividend = CastFunctions.asDecimal(number(call, 0));
    Expr divisor = CastFunctions.asDecimal(number(call, 1));
    if (Stream.of(dividend, divisor)
        .anyMatch(side -> !side.type().isDecimal() && !side.type().equals(Type.NUMERIC))) {
      throw call.mismatch();
    }
    return call("trunc", call("/", call("-", dividend, call("%", dividend, divisor)), divisor));
  }
}
