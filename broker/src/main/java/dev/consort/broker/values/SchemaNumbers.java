package dev.consort.broker.values;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers to and from text, and casts between them, as XML Schema spells them. */
public final class SchemaNumbers {
  /** The most digits in an integer or a decimal. */
  public static final int MOST_DIGITS = 1000;

  private static final Pattern DOUBLE =
      Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)");
  private static final Pattern INTEGER = Pattern.compile("[+-]?+\\d++");
  private static final int DIGITS_THAT_FIT_A_DOUBLE = 15;

  private SchemaNumbers() {}

  /** The double that the text spells, or null if it spells none. */
  public static @Nullable Double parse(String text) {
    if (!text.isEmpty() && text.length() <= DIGITS_THAT_FIT_A_DOUBLE) {
      long whole = 0;
      int index = 0;
      while (index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9') {
        whole = whole * 10 + (text.charAt(index++) - '0');
      }
      if (index == text.length()) {
        return (double) whole;
      }
    }
    String trimmed = text.trim();
    return switch (trimmed) {
      case "INF", "+INF" -> Double.valueOf(Double.POSITIVE_INFINITY);
      case "-INF" -> Double.valueOf(Double.NEGATIVE_INFINITY);
      case "NaN" -> Double.valueOf(Double.NaN);
      default -> DOUBLE.matcher(trimmed).matches() ? Double.valueOf(trimmed) : null;
    };
  }

  static String format(double value) {
    if (Double.isInfinite(value)) {
      return value > 0 ? "INF" : "-INF";
    }
    if (value == 0) {
      return 1 / value > 0 ? "0" : "-0";
    }
    if (Double.isNaN(value)) {
      return "NaN";
    }
    BigDecimal decimal = BigDecimal.valueOf(value).stripTrailingZeros();
    if (Math.abs(value) >= 1e-6 && Math.abs(value) < 1e6) {
      return decimal.toPlainString();
    }
    String digits = decimal.unscaledValue().abs().toString();
    return (value < 0 ? "-" : "")
        + digits.charAt(0)
        + "."
        + (digits.length() > 1 ? digits.substring(1) : "0")
        + "E"
        + (digits.length() - 1 - decimal.scale());
  }

  /** An operand of arithmetic: a number, or the value of a node read as a double. */
  static Atomic.Numeric operand(Atomic value, Object user) {
    if (value instanceof Atomic.Numeric number) {
      return number;
    }
    if (value instanceof Atomic.Untyped) {
      return new Atomic.Real(castToDouble(value));
    }
    throw DynamicException.wrongType(user + " takes a number, and was given an " + value.type());
  }

  static double castToDouble(Atomic value) {
    Double number = tryCastToDouble(value);
    if (number == null) {
      throw DynamicException.cannotCast(value.text(), "a number");
    }
    return number;
  }

  static @Nullable Double tryCastToDouble(Atomic value) {
    if (value instanceof Atomic.Numeric number) {
      return number.toDouble();
    }
    if (value instanceof Atomic.Bool bool) {
      return bool.value() ? 1.0 : 0.0;
    }
    return parse(value.text());
  }

  static Atomic.Exact castToExact(Atomic value, boolean integer) {
    BigDecimal number;
    if (value instanceof Atomic.Exact exact) {
      number = exact.value();
    } else if (value instanceof Atomic.Real || value instanceof Atomic.Bool) {
      double real = castToDouble(value);
      if (!Double.isFinite(real)) {
        throw new DynamicException("FOCA0002", value.text() + " has no exact value");
      }
      number = new BigDecimal(real);
    } else {
      String text = value.text().trim();
      if (!(integer ? INTEGER : DECIMAL).matcher(text).matches()) {
        throw DynamicException.cannotCast(text, integer ? "an integer" : "a decimal");
      }
      checkDigits(text.length());
      number = new BigDecimal(text);
      if (!text.contains(".")) {
        return new Atomic.Exact(number, integer);
      }
    }
    return exact(integer ? number.setScale(0, RoundingMode.DOWN) : number, integer);
  }

  /** A decimal sheds its trailing zeros, on which the places of a quotient depend. */
  public static Atomic.Exact exact(BigDecimal value, boolean integer) {
    checkDigits(Math.max(value.precision() - Math.min(0, value.scale()), value.scale()));
    return new Atomic.Exact(integer ? value : value.stripTrailingZeros(), integer);
  }

  private static void checkDigits(int digits) {
    if (digits > MOST_DIGITS) {
      throw new DynamicException("FOAR0002", "a number has more than " + MOST_DIGITS + " digits");
    }
  }

  /** Rounds a half upwards, and keeps the sign of a zero. */
  static double round(double value) {
    double floor = Math.floor(value);
    return Math.copySign(value - floor >= 0.5 ? floor + 1 : floor, value);
  }
}
