package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Floats of 32 bits, as {@code Float}. They compare as {@link FloatDomain}'s do. */
public enum RealDomain implements Domain {
  INSTANCE;

  /** The digits that every real keeps. */
  public static final int DIGITS = 6;

  /** The nearest real, or a failure if that would be infinite or zero and the float is not. */
  public static float fit(double number) {
    float nearest = (float) number;
    ValueFailure.FLOAT_RANGE.when(
        (Float.isInfinite(nearest) && Double.isFinite(number)) || (nearest == 0 && number != 0));
    return nearest + 0f;
  }

  @Override
  public Float parse(String text) {
    double wide = FloatDomain.read(text, Type.REAL);
    float nearest = fit(wide);
    // Rounding twice can be one bit off.
    return Double.isFinite(wide) ? Float.parseFloat(text.trim()) + 0f : nearest;
  }

  @Override
  public String print(Object value) {
    float number = (Float) value;
    if (!Float.isFinite(number)) {
      return Float.toString(number);
    }
    var exact = new BigDecimal(number);
    for (int count = 1; ; count++) {
      BigDecimal digits = exact.round(new MathContext(count, RoundingMode.HALF_EVEN));
      if (Float.parseFloat(digits.toString()) == number && !isHalfway(digits, number)) {
        return FloatDomain.print(digits.stripTrailingZeros(), DIGITS);
      }
    }
  }

  /** PostgreSQL never prints digits that lie exactly between two reals. */
  private static boolean isHalfway(BigDecimal digits, float number) {
    BigDecimal gap = new BigDecimal(Math.ulp(number));
    BigDecimal off = digits.subtract(new BigDecimal(number)).abs();
    return off.add(off).compareTo(gap) == 0;
  }

  @Override
  public String syntax() {
    return FloatDomain.INSTANCE.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return Float.class;
  }

  @Override
  public Object zero() {
    return 0f;
  }

  /** A float will do if it is a real's own value, or has the digits that the real prints. */
  @Override
  public @Nullable Object admit(Object value) {
    if (value instanceof Float number) {
      return number + 0f;
    }
    return FloatDomain.INSTANCE.admit(value) instanceof Double wide
            && (Double.compare(wide.floatValue(), wide) == 0
                || Double.parseDouble(print(wide.floatValue())) == wide)
        ? wide.floatValue()
        : null;
  }

  @Override
  public String literal(Object value) {
    return FloatDomain.INSTANCE.literal(Double.valueOf(print(value)));
  }

  @Override
  public double position(Object value) {
    return (Float) value;
  }

  @Override
  public int compare(Object left, Object right) {
    return Float.compare((Float) left + 0f, (Float) right + 0f);
  }
}
