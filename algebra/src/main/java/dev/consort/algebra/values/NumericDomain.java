package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Decimals that each keep a scale of their own, as {@code BigDecimal} of at most 38 digits. */
public enum NumericDomain implements Domain {
  INSTANCE;

  private static final WrittenForm FORM = WrittenForm.of(WrittenForm.NUMBER);

  /** No exponent brings a longer text back within the limit. */
  private static final int LONGEST = 2200;

  /** The number with no negative scale, or a failure if it has too many digits. */
  public static BigDecimal fit(BigDecimal number) {
    ValueFailure.DECIMAL_RANGE.when(!fits(number));
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  /** The number without the zeros that end its fraction. */
  public static BigDecimal trimmed(BigDecimal number) {
    BigDecimal shortest = number.stripTrailingZeros();
    return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
  }

  private static boolean fits(BigDecimal number) {
    long whole = number.signum() == 0 ? 0 : Math.max(0, (long) number.precision() - number.scale());
    return whole + Math.max(0, number.scale()) <= Type.MAX_PRECISION;
  }

  @Override
  public BigDecimal parse(String text) {
    String number = FORM.read(text, Type.NUMERIC).group();
    ValueFailure.DECIMAL_RANGE.when(number.length() > LONGEST);
    return fit(new BigDecimal(number));
  }

  @Override
  public BigDecimal restore(String exactText) {
    return new BigDecimal(exactText);
  }

  @Override
  public String print(Object value) {
    return ((BigDecimal) value).toPlainString();
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return BigDecimal.class;
  }

  @Override
  public Object zero() {
    return BigDecimal.ZERO;
  }

  @Override
  public @Nullable Object admit(Object value) {
    Object number = value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
    return number instanceof BigDecimal decimal && fits(decimal) ? fit(decimal) : null;
  }

  @Override
  public String literal(Object value) {
    return print(value);
  }

  @Override
  public double position(Object value) {
    return ((BigDecimal) value).doubleValue();
  }

  @Override
  public Object canonical(Object value) {
    return trimmed((BigDecimal) value);
  }

  @Override
  public int compare(Object left, Object right) {
    var first = (BigDecimal) left;
    var second = (BigDecimal) right;
    int sign = first.compareTo(second);
    return sign != 0 ? sign : Integer.compare(first.scale(), second.scale());
  }
}
