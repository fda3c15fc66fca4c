package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.groups.Total;
import dev.consort.algebra.values.DecimalDomain;
import dev.consort.algebra.values.IntDomain;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@link Total} of a group. It adds in a {@code long}, and spills only what overflows that. */
final class RunningTotal implements Accumulator.Combinable {
  private static final int LONG_DIGITS = 18;

  private final Total total;
  private final CountedRows counted;

  /** The sum, without its decimal point, is these two together. */
  private long small;

  private BigInteger large = BigInteger.ZERO;
  private boolean hasValues;

  private RunningTotal(Total total, CountedRows counted) {
    this.total = total;
    this.counted = counted;
  }

  /** Makes fresh accumulators of some totals. */
  static Supplier<RunningTotal[]> of(List<Total> totals) {
    Total[] all = totals.toArray(Total[]::new);
    CountedRows[] counted =
        totals.stream()
            .map(total -> new CountedRows(total.columns(), total.filter()))
            .toArray(CountedRows[]::new);
    return () -> {
      RunningTotal[] running = new RunningTotal[all.length];
      for (int index = 0; index < all.length; index++) {
        running[index] = new RunningTotal(all[index], counted[index]);
      }
      return running;
    };
  }

  @Override
  public void add(@Nullable Object[] row, long weight) {
    if (!counted.include(row)) {
      return;
    }
    hasValues = true;
    switch (total.kind()) {
      case COUNT -> addProduct(1, weight);
      case TRUTHS -> addProduct((boolean) counted.argument(row, 0) ? 1 : 0, weight);
      case SUM -> addNumber(counted.argument(row, 0), weight);
      case SQUARES, SQUARES_HIGH, SQUARES_LOW ->
          addSquare(digits(counted.argument(row, 0)), weight);
    }
  }

  /** Adds an int, or a decimal at this total's scale. */
  void addNumber(Object number, long weight) {
    if (number instanceof BigDecimal wide && wide.precision() > LONG_DIGITS) {
      large = large.add(wide.unscaledValue().multiply(BigInteger.valueOf(weight)));
    } else {
      addProduct(digits(number), weight);
    }
  }

  private void addSquare(long digits, long weight) {
    long factor =
        total.kind() == Total.Kind.SQUARES
            ? digits
            : total.kind() == Total.Kind.SQUARES_HIGH ? digits / Total.BASE : digits % Total.BASE;
    if (fits(digits, factor)) {
      addProduct(digits * factor, weight);
    } else {
      large = large.add(product(digits, factor).multiply(BigInteger.valueOf(weight)));
    }
  }

  private void addProduct(long value, long weight) {
    long addend = value * weight;
    long sum = small + addend;
    boolean overflows = ((small ^ sum) & (addend ^ sum)) < 0;
    if (overflows || !fits(value, weight)) {
      large = large.add(product(value, weight));
    } else {
      small = sum;
    }
  }

  private static boolean fits(long left, long right) {
    return Math.multiplyHigh(left, right) == (left * right) >> (Long.SIZE - 1);
  }

  private static BigInteger product(long left, long right) {
    return BigInteger.valueOf(left).multiply(BigInteger.valueOf(right));
  }

  private static long digits(Object number) {
    return number instanceof BigDecimal decimal
        ? decimal.scaleByPowerOfTen(decimal.scale()).longValue()
        : (long) number;
  }

  @Override
  public void absorb(Combinable other) {
    var part = (RunningTotal) other;
    addProduct(part.small, 1);
    large = large.add(part.large);
    hasValues |= part.hasValues;
  }

  boolean isZero() {
    return large.signum() == 0 ? small == 0 : sum().signum() == 0;
  }

  /** Without values, any total but a count is null. */
  @Override
  public @Nullable Object result() {
    return hasValues || total.kind() == Total.Kind.COUNT ? value() : null;
  }

  /** The total in its type, which is zero without values. */
  Object value() {
    if (total.type().isDecimal()) {
      return decimal();
    }
    return count();
  }

  long count() {
    return large.signum() == 0 ? small : IntDomain.fit(new BigDecimal(sum()));
  }

  BigDecimal decimal() {
    int scale = total.type().scale();
    return large.signum() == 0
        ? BigDecimal.valueOf(small, scale)
        : new DecimalDomain(total.type()).fit(new BigDecimal(sum(), scale));
  }

  private BigInteger sum() {
    return large.add(BigInteger.valueOf(small));
  }
}
