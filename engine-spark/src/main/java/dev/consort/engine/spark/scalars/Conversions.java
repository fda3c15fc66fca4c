package dev.consort.engine.spark.scalars;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.functions.MismatchException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.Locale;

/** Casts that read, round and print as PostgreSQL's do. */
final class Conversions {
  /** The digits that every float keeps. */
  private static final int FLOAT_DIGITS = 15;

  private Conversions() {}

  static Object cast(Operands call) {
    Type to = call.result();
    if (to.equals(Type.TEXT)) {
      return text(call);
    }
    return switch (call.type(0).kind()) {
      case TEXT -> parse(call.text(0), to);
      case BOOL -> call.value(0).equals(true) ? 1L : 0L;
      case FLOAT -> Numbers.fit(digits(call.floating(0), to), to);
      default -> Numbers.fit(call.exact(0), to);
    };
  }

  private static BigDecimal digits(double number, Type to) {
    ValueFailure.when(!Double.isFinite(number), outOfRange(to));
    return to.isDecimal()
        ? new BigDecimal(number).round(new MathContext(FLOAT_DIGITS, RoundingMode.HALF_EVEN))
        : new BigDecimal(Math.rint(number));
  }

  private static Object parse(String text, Type to) {
    try {
      return requireNonNull(Literals.value(Functions.cast(Expr.of(text), to)));
    } catch (MismatchException unfit) {
      String syntax =
          "[ \t\r\n]*(?:" + dev.consort.algebra.values.Domain.of(to).syntax() + ")[ \t\r\n]*";
      throw new ValueFailure(
          text.toLowerCase(Locale.ROOT).matches(syntax)
              ? outOfRange(to)
              : "\"" + text + "\" is not a valid " + to);
    }
  }

  private static String outOfRange(Type type) {
    return switch (type.kind()) {
      case INT -> dev.consort.algebra.values.ValueFailure.INT_RANGE.message();
      case DECIMAL -> dev.consort.algebra.values.ValueFailure.DECIMAL_RANGE.message();
      case FLOAT -> dev.consort.algebra.values.ValueFailure.FLOAT_RANGE.message();
      default -> dev.consort.algebra.values.ValueFailure.DATE_RANGE.message();
    };
  }

  private static String text(Operands call) {
    return switch (call.type(0).kind()) {
      case FLOAT -> text(call.floating(0));
      case DECIMAL ->
          call.exact(0).setScale(call.type(0).scale(), RoundingMode.UNNECESSARY).toPlainString();
      case DATE -> text(call.moment(0), "");
      case TIMESTAMP ->
          text(call.moment(0), " " + Span.clock(call.moment(0).toLocalTime().toNanoOfDay() / 1000));
      case INTERVAL -> call.span(0).text();
      default -> call.value(0).toString();
    };
  }

  private static String text(LocalDateTime moment, String time) {
    int year = moment.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year > 0 ? year : 1 - year,
        moment.getMonthValue(),
        moment.getDayOfMonth(),
        time,
        year > 0 ? "" : " BC");
  }

  /** The fewest digits that read back as the same float, which Java 17 does not always print. */
  private static String text(double number) {
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    var exact = new BigDecimal(number);
    BigDecimal shortest;
    int count = 0;
    do {
      shortest = exact.round(new MathContext(++count, RoundingMode.HALF_EVEN));
    } while (Double.parseDouble(shortest.toString()) != number);
    shortest = shortest.stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return exponent >= -4 && exponent < FLOAT_DIGITS
        ? shortest.toPlainString()
        : shortest.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
