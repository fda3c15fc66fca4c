package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The decimals of one type, as {@code BigDecimal} at that type's scale. */
public record DecimalDomain(Type type) implements Domain {
  private static final WrittenForm FORM = WrittenForm.of(WrittenForm.NUMBER);

  /** No exponent brings a digit this far from the point into a decimal. */
  private static final int REACH = 1100;

  private static final Pattern TOO_LARGE = Pattern.compile("[+-]?0*+[0-9]{" + REACH + "}");
  private static final Pattern LATE_PLACES = Pattern.compile("([.][0-9]{" + REACH + "})[0-9]+");

  /** Rounds half away from zero, and fails if the result does not fit. */
  public BigDecimal fit(BigDecimal number) {
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    ValueFailure.DECIMAL_RANGE.when(rounded.precision() > type.precision());
    return rounded;
  }

  @Override
  public BigDecimal parse(String text) {
    String number = FORM.read(text, type).group();
    if (number.length() > REACH) {
      // Reading digits takes quadratic time.
      ValueFailure.DECIMAL_RANGE.when(TOO_LARGE.matcher(number).lookingAt());
      number = LATE_PLACES.matcher(number).replaceFirst("$1");
    }
    return fit(new BigDecimal(number));
  }

  @Override
  public String print(Object value) {
    return ((BigDecimal) value).setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString();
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
    return BigDecimal.valueOf(0, type.scale());
  }

  @Override
  public @Nullable Object admit(Object value) {
    Object number = value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
    if (!(number instanceof BigDecimal decimal)) {
      return null;
    }
    BigDecimal shortest = decimal.scale() == type.scale() ? decimal : decimal.stripTrailingZeros();
    boolean fits =
        shortest.signum() == 0
            || (shortest.scale() <= type.scale()
                && (long) shortest.precision() - shortest.scale()
                    <= type.precision() - type.scale());
    return fits ? shortest.setScale(type.scale(), RoundingMode.UNNECESSARY) : null;
  }

  @Override
  public String exactText(Object value) {
    return ((BigDecimal) value).toPlainString();
  }

  @Override
  public String literal(Object value) {
    return exactText(value);
  }

  @Override
  public double position(Object value) {
    return ((BigDecimal) value).doubleValue();
  }

  @Override
  public int compare(Object left, Object right) {
    return ((BigDecimal) left).compareTo((BigDecimal) right);
  }
}
