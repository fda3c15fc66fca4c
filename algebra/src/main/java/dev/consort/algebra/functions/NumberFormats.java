package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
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
    Expr value = call.get(0);
    String after = Objects.requireNonNullElse(format.group(4), "");
    if (!call.is(0, Type.Kind.FLOAT) && !call.is(0, Type.Kind.REAL)) {
      Expr rounded = with("round", value, after.length());
      return printed(rounded, with("<", rounded, 0), format, after);
    } else if (after.length() > MOST_FLOAT_PLACES) {
      throw MismatchException.unsupported(
          "`to_char` of a float with over %d places is not supported: cast it to numeric"
              .formatted(MOST_FLOAT_PLACES));
    }
    // PostgreSQL drops the places that would pass the digits of the type.
    int digits = call.is(0, Type.Kind.REAL) ? REAL_DIGITS : FLOAT_DIGITS;
    Expr size = call("abs", CastFunctions.cast(value, Type.FLOAT));
    List<Expr> arms = new ArrayList<>();
    for (int places = Math.min(after.length(), digits - 1); places >= 0; places--) {
      double limit = Math.pow(10, places == 0 ? FLOAT_DIGITS : digits - places) - 0.5;
      arms.add(call("<", size, floating(limit)));
      arms.add(
          printed(rounded(size, places), with("<", value, 0), format, after.substring(0, places)));
    }
    String tooLong = "`to_char` takes no float that is NaN or has over 15 digits before its point";
    arms.add(call("is not null", value));
    arms.add(Functions.apply(Function.FAIL, Type.TEXT, Expr.of(tooLong)));
    return call("case", arms);
  }

  private static Expr printed(Expr rounded, Expr isNegative, Matcher format, String after) {
    boolean padded = format.group(1) == null;
    String before = format.group(3);
    String shape = after.isEmpty() ? before : before + "." + after;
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
    String filler =
        (format.group(4) == null ? before : before + "." + after).replaceAll("[09]", "#");
    Expr signed =
        call(
            "||",
            call("case", isNegative, Expr.of("-"), NOTHING),
            call("case", overflows, Expr.of(filler), number));
    // An overflow keeps the point of a format whose places were all dropped.
    Expr width =
        filler.length() == shape.length()
            ? Expr.of(shape.length() + 1)
            : call("case", overflows, Expr.of(filler.length() + 1), Expr.of(shape.length() + 1));
    return TextFunctions.join(
        Stream.of(
            Expr.of(format.group(2)),
            padded ? call("lpad", signed, width) : signed,
            Expr.of(format.group(5))));
  }

  /** A float's size as a decimal, rounded from its exact binary value as C's printf does. */
  private static Expr rounded(Expr size, int places) {
    Expr units = CastFunctions.cast(places == 0 ? size : scaled(size, places), Type.INT);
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
