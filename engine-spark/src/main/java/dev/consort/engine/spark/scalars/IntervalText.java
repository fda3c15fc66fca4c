package dev.consort.engine.spark.scalars;

import dev.consort.algebra.values.Interval;
import java.math.BigInteger;

/**
 * An interval as Spark holds it. Spark has no such type that it can sort or store, so one is a
 * text: its length in digits, then its months and days as bits, in the case of 64 letters. Under a
 * collation that ignores case, {@code 1 month} then equals {@code 30 days} in every sort, join and
 * group.
 */
final class IntervalText {
  /** Added to a length, it gives a positive number of a fixed width. */
  private static final BigInteger BIAS = BigInteger.TEN.pow(23).multiply(BigInteger.valueOf(5));

  private IntervalText() {}

  static Interval decode(String text) {
    int digits = text.length() - Long.SIZE;
    long bits = 0;
    for (int at = digits; at < text.length(); at++) {
      bits = bits << 1 | (text.charAt(at) == 'X' ? 1 : 0);
    }
    int months = (int) (bits >> Integer.SIZE);
    int days = (int) bits;
    BigInteger length = new BigInteger(text.substring(0, digits)).subtract(BIAS);
    return new Interval(months, days, length.subtract(length(months, days)).longValue());
  }

  static String encode(Interval span) {
    BigInteger length =
        length(span.months(), span.days()).add(BigInteger.valueOf(span.microseconds()));
    var text = new StringBuilder(length.add(BIAS).toString());
    long bits = (long) span.months() << Integer.SIZE | Integer.toUnsignedLong(span.days());
    for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
      text.append((bits >> bit & 1) == 1 ? 'X' : 'x');
    }
    return text.toString();
  }

  private static BigInteger length(long months, long days) {
    return BigInteger.valueOf(months * Interval.DAYS_A_MONTH + days)
        .multiply(BigInteger.valueOf(Interval.DAY));
  }
}
