package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Floats, as {@code Double}. Zero has no sign. NaN equals itself and is above all the others. */
public enum FloatDomain implements Domain {
  INSTANCE;

  /** The digits that every float keeps. */
  public static final int DIGITS = 15;

  private static final WrittenForm FORM =
      WrittenForm.of(WrittenForm.NUMBER + "|nan|[+-]?inf(inity)?");
  private static final Pattern NOT_ZERO = Pattern.compile("[-+.0]*+[1-9]");

  @Override
  public Double parse(String text) {
    return read(text, Type.FLOAT);
  }

  static double read(String text, Type type) {
    String written = FORM.read(text, type).group();
    if (written.contains("n")) {
      double infinity =
          written.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return written.equals("nan") ? Double.NaN : infinity;
    }
    double number = Double.parseDouble(written);
    ValueFailure.FLOAT_RANGE.when(
        Double.isInfinite(number) || (number == 0 && NOT_ZERO.matcher(written).lookingAt()));
    return number + 0.0;
  }

  @Override
  public String print(Object value) {
    double number = (Double) value;
    return Double.isFinite(number) ? print(shortest(number), DIGITS) : Double.toString(number);
  }

  /** Some digits, with an exponent if there would be more than so many before the point. */
  static String print(BigDecimal digits, int mostWhole) {
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < mostWhole
        ? digits.toPlainString()
        : digits.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /** The fewest digits that read back as this finite float, which Java 17 does not always print. */
  public static BigDecimal shortest(double number) {
    boolean keepsAllDigits = number == 0 || Math.abs(number) >= Double.MIN_NORMAL;
    BigDecimal printed = BigDecimal.valueOf(number).stripTrailingZeros();
    if (keepsAllDigits && printed.precision() <= DIGITS) {
      return printed;
    }
    var exact = new BigDecimal(number);
    for (int count = keepsAllDigits ? DIGITS : 1; ; count++) {
      // Above a power of two the floats are twice as far apart, so the farther digits may do.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal digits = exact.round(new MathContext(count, mode));
        if (Double.parseDouble(digits.toString()) == number) {
          return digits.stripTrailingZeros();
        }
      }
    }
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return Double.class;
  }

  @Override
  public Object zero() {
    return 0.0;
  }

  @Override
  public @Nullable Object admit(Object value) {
    if (value instanceof Long whole
        && new BigDecimal(whole.doubleValue()).compareTo(BigDecimal.valueOf(whole)) == 0) {
      return whole.doubleValue();
    }
    return value instanceof Double number ? number + 0.0 : null;
  }

  @Override
  public String exactText(Object value) {
    return Double.toString((Double) value + 0.0);
  }

  @Override
  public String literal(Object value) {
    return Double.isFinite((Double) value) ? value.toString() : "to_float(\"" + value + "\")";
  }

  @Override
  public double position(Object value) {
    return (Double) value;
  }

  @Override
  public int compare(Object left, Object right) {
    return Double.compare((Double) left + 0.0, (Double) right + 0.0);
  }
}
