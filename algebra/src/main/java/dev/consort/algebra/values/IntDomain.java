package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Whole numbers of 64 bits, as {@code Long}. */
public enum IntDomain implements Domain {
  INSTANCE;

  private static final WrittenForm FORM = WrittenForm.of("[+-]?[0-9]+");

  /** Rounds half away from zero, and fails if the result does not fit. */
  public static long fit(BigDecimal number) {
    try {
      return number.setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException tooLarge) {
      throw ValueFailure.INT_RANGE.exception();
    }
  }

  @Override
  public Long parse(String text) {
    try {
      return Long.valueOf(FORM.read(text, Type.INT).group());
    } catch (NumberFormatException tooLarge) {
      throw ValueFailure.INT_RANGE.exception();
    }
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return Long.class;
  }

  @Override
  public Object zero() {
    return 0L;
  }

  @Override
  public String literal(Object value) {
    return print(value);
  }

  @Override
  public double position(Object value) {
    return ((Long) value).doubleValue();
  }

  @Override
  public int compare(Object left, Object right) {
    return Long.compare((Long) left, (Long) right);
  }
}
