package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes and reads constants. */
public final class Literals {
  /** The texts that convert to each type, as regular expressions that every engine reads alike. */
  private static final String NUMBER = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]{1,3})?";

  private static final String MOMENT =
      "([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})"
          + "(?:[ t]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]{1,6})?))?)?";
  private static final String TRUE = "t|tr|tru|true|y|ye|yes|on|1";

  private Literals() {}

  /** Matches the texts that can be cast to a type, once trimmed and in lower case. */
  public static String syntax(Type type) {
    return switch (type.kind()) {
      case INT -> "[+-]?[0-9]+";
      case DECIMAL -> NUMBER;
      case FLOAT -> NUMBER + "|nan|[+-]?inf(inity)?";
      case BOOL -> TRUE + "|f|fa|fal|fals|false|n|no|of|off|0";
      case DATE, TIMESTAMP -> MOMENT;
      case TEXT, INTERVAL -> throw new IllegalArgumentException("no syntax for " + type);
    };
  }

  /** Matches those of {@link #syntax} that mean true. */
  public static String truthSyntax() {
    return TRUE;
  }

  /** A literal's value; null for a null and for any other expression. */
  public static @Nullable Object value(Expr expression) {
    return expression instanceof Expr.Literal literal ? literal.value() : null;
  }

  static boolean isNull(Expr expression) {
    return expression instanceof Expr.Literal literal && literal.value() == null;
  }

  static Expr of(double value) {
    return new Expr.Literal(value + 0.0, Type.FLOAT);
  }

  /** A decimal of the narrowest type. */
  static Expr decimal(BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
    if (precision > Type.MAX_PRECISION) {
      throw MismatchException.type(value + " has more than " + Type.MAX_PRECISION + " digits");
    }
    return new Expr.Literal(
        value.setScale(scale, RoundingMode.UNNECESSARY),
        Type.decimal(Math.max((int) precision, 1), scale));
  }

  /** A number rounded to an int or a decimal, if it is in range. */
  static Optional<Expr> rounded(BigDecimal value, Type type) {
    BigDecimal result = value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (type.isDecimal()) {
      return Optional.<Expr>of(new Expr.Literal(result, type))
          .filter(literal -> result.abs().compareTo(Magnitude.largest(type)) <= 0);
    }
    return Optional.of(result.toBigInteger())
        .filter(whole -> whole.bitLength() < Long.SIZE)
        .map(whole -> Expr.of(whole.longValue()));
  }

  static Expr parse(String written, Type type) {
    String text = written.replaceAll("^[ \t\r\n]+|[ \t\r\n]+$", "").toLowerCase(Locale.ROOT);
    Optional<Expr> value;
    try {
      value = type.equals(Type.INTERVAL) ? Interval.parse(text) : read(text, type);
    } catch (DateTimeException | ArithmeticException outOfRange) {
      value = Optional.empty();
    }
    return value.orElseThrow(
        () -> MismatchException.type("\"" + written + "\" is not a valid " + type));
  }

  private static Optional<Expr> read(String text, Type type) {
    Matcher parts = Pattern.compile(syntax(type)).matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return switch (type.kind()) {
      case INT, DECIMAL -> rounded(new BigDecimal(text), type);
      case BOOL -> Optional.of(Expr.of(text.matches(TRUE)));
      case FLOAT -> readFloat(text);
      default -> {
        LocalDateTime moment = moment(parts);
        Object value = type.equals(Type.DATE) ? moment.toLocalDate() : moment;
        yield moment.getYear() < 1 ? Optional.empty() : Optional.of(new Expr.Literal(value, type));
      }
    };
  }

  private static Optional<Expr> readFloat(String text) {
    if (text.contains("n")) {
      double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return Optional.of(of(text.equals("nan") ? Double.NaN : infinity));
    }
    double number = Double.parseDouble(text);
    boolean lost = Double.isInfinite(number) || (number == 0 && new BigDecimal(text).signum() != 0);
    return lost ? Optional.empty() : Optional.of(of(number));
  }

  private static LocalDateTime moment(Matcher parts) {
    IntFunction<BigDecimal> part =
        group -> new BigDecimal(Objects.requireNonNullElse(parts.group(group), "0"));
    return LocalDate.of(
            part.apply(1).intValue(), part.apply(2).intValue(), part.apply(3).intValue())
        .atTime(part.apply(4).intValue(), part.apply(5).intValue())
        .plusNanos(part.apply(6).movePointRight(9).longValue());
  }
}
