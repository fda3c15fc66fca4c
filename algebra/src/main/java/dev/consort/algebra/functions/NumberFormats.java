package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code to_char} of a number, as in {@code to_char(price, 'FM$999,990.00')}. */
final class NumberFormats {
  private static final Pattern FORMAT =
      Pattern.compile("(FM)?([$€£¥(]*)([09]+(?:,[09]+){0,8})(?:[.]([09]+))?([ %$€£¥)]*)");
  private static final int FLOAT_DIGITS = 15;
  private static final int REAL_DIGITS = 6;

  /** Up to this power of ten, its product with half of a float's bits is exact. */
  private static final int MOST_FLOAT_PLACES = 11;

  private static final Expr ZERO = Expr.of("0");
  private static final Expr NOTHING = Expr.of("");

  private NumberFormats() {}

  static Expr format(CallArguments call) {
    String written = call.text(1, "format").toUpperCase(Locale.ROOT);
    Matcher format = FORMAT.matcher(written.replace('G', ',').replace('D', '.'));
    if (!format.matches()) {
      throw MismatchException.unsupported(
          "for a number, the format of `to_char` may have only FM, digits, separators, a point, and a sign of currency or percent");
    }
    boolean padded = format.group(1) == null;
    String before = format.group(3);
    String after = Objects.requireNonNullElse(format.group(4), "");
    String shape = after.isEmpty() ? before : before + "." + after;

    Expr value = call.get(0);
    boolean isFloat = call.is(0, Type.Kind.FLOAT) || call.is(0, Type.Kind.REAL);
    Expr rounded =
        isFloat
            ? magnitude(value, before.replace(",", "").length(), after.length())
            : with("round", value, after.length());
    Expr digits = call("ltrim", CastFunctions.cast(rounded, Type.TEXT), Expr.of("-0"));
    Expr whole = call("split_part", digits, Expr.of("."), Expr.of(1));
    Expr number = grouped(whole, before, after.isEmpty());
    if (!after.isEmpty()) {
      Expr fraction = with("right", digits, after.length());
      if (!padded) {
        fraction =
            atLeast("left", fraction, call("rtrim", fraction, ZERO), after.lastIndexOf('0') + 1);
      }
      number = TextFunctions.join(Stream.of(number, Expr.of("."), fraction));
      // A point alone would be no number.
      number = padded ? number : call("regexp_replace", number, Expr.of("^[.]$"), Expr.of("0."));
    }
    Expr overflows = with(">", call("length", whole), before.replace(",", "").length());
    Expr signed =
        call(
            "||",
            call("case", with("<", isFloat ? value : rounded, 0), Expr.of("-"), NOTHING),
            call("case", overflows, Expr.of(shape.replaceAll("[09]", "#")), number));
    return TextFunctions.join(
        Stream.of(
            Expr.of(format.group(2)),
            padded ? with("lpad", signed, shape.length() + 1) : signed,
            Expr.of(format.group(5))));
  }

  /** A float's size as a decimal, rounded from its exact binary value as C's printf does. */
  private static Expr magnitude(Expr value, int wholeDigits, int places) {
    // Past so many digits, PostgreSQL drops places that the format asks for.
    int digits = value.type().equals(Type.REAL) && places > 0 ? REAL_DIGITS : FLOAT_DIGITS;
    String tooLong =
        "`to_char` of a %s with %d digits or more is not supported: cast it to numeric"
            .formatted(value.type(), digits);
    if (wholeDigits + places >= digits) {
      throw MismatchException.unsupported(tooLong);
    } else if (places > MOST_FLOAT_PLACES) {
      throw MismatchException.unsupported(
          "`to_char` of a float with over %d places is not supported: cast it to numeric"
              .formatted(MOST_FLOAT_PLACES));
    }
    Expr size = call("abs", CastFunctions.cast(value, Type.FLOAT));
    Expr units =
        call(
            "case",
            call("<", size, floating(Math.pow(10, digits - places) - 0.5)),
            CastFunctions.cast(places == 0 ? size : scaled(size, places), Type.INT),
            Functions.apply(Function.FAIL, Type.INT, Expr.of(tooLong)));
    return call("*", units, Functions.number(BigDecimal.ONE.movePointLeft(places)));
  }

  /** Where a product only seems to lie halfway, its error (by Dekker's method) moves it off. */
  private static Expr scaled(Expr size, int places) {
    Expr scale = floating(Math.pow(10, places));
    Expr product = call("*", size, scale);
    Expr spread = call("*", size, floating(0x1p27 + 1));
    Expr high = call("-", spread, call("-", spread, size));
    Expr error =
        call(
            "+",
            call("-", call("*", high, scale), product),
            call("*", call("-", size, high), scale));
    Expr isHalfway = call("=", call("-", product, call("floor", product)), floating(0.5));
    Expr nudge = call("*", call("sign", error), floating(0.25));
    return call("+", product, call("case", isHalfway, nudge, floating(0)));
  }

  private static Expr floating(double value) {
    return Literals.of(value, Type.FLOAT);
  }

  /** The digits before the point with their separators, and the zeros that the format asks for. */
  private static Expr grouped(Expr whole, String format, boolean needsDigit) {
    Expr all = call("lpad", whole, Expr.of(format.replace(",", "").length()), ZERO);
    String[] groups = format.split(",", -1);
    if (groups.length > 1) {
      all =
          call(
              "regexp_replace",
              all,
              Expr.of(
                  Stream.of(groups)
                      .map(group -> "(.{" + group.length() + "})")
                      .collect(Collectors.joining("", "^", "$"))),
              Expr.of(
                  IntStream.rangeClosed(1, groups.length)
                      .mapToObj(group -> "\\" + group)
                      .collect(Collectors.joining(","))));
    }
    int fewest = format.contains("0") ? format.length() - format.indexOf('0') : needsDigit ? 1 : 0;
    return atLeast("right", all, call("ltrim", all, Expr.of("0,")), fewest);
  }

  /** What is left of a text once trimmed, but at least so many characters from that side. */
  private static Expr atLeast(String side, Expr text, Expr trimmed, int fewest) {
    return fewest == 0
        ? trimmed
        : call(side, text, with("greatest", call("length", trimmed), fewest));
  }
}
