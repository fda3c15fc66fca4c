package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A constant interval, in PostgreSQL's three parts. */
record Interval(long months, long days, long microseconds) {
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;
  private static final Pattern PART =
      Pattern.compile(
          "\\G *(?:([+-]?)([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]+)?))?"
              + "|([+-]?[0-9]+(?:[.][0-9]+)?) *([a-z]+))");

  Interval {
    if (months != (int) months || days != (int) days) {
      throw MismatchException.type("interval out of range");
    }
  }

  static Optional<Interval> of(Expr expression) {
    if (expression instanceof Expr.Call call && call.function() == Function.INTERVAL) {
      long[] parts =
          call.arguments().stream()
              .mapToLong(part -> Magnitude.constant(part).orElseThrow().longValue())
              .toArray();
      return Optional.of(new Interval(parts[0], parts[1], parts[2]));
    }
    return Optional.empty();
  }

  static Optional<Interval> unit(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "century", "centuries" -> new Interval(1200, 0, 0);
          case "decade", "decades" -> new Interval(120, 0, 0);
          case "y", "yr", "yrs", "year", "years" -> new Interval(12, 0, 0);
          case "mon", "mons", "month", "months" -> new Interval(1, 0, 0);
          case "w", "week", "weeks" -> new Interval(0, 7, 0);
          case "d", "day", "days" -> new Interval(0, 1, 0);
          case "h", "hr", "hrs", "hour", "hours" -> new Interval(0, 0, 3600 * SECOND);
          case "m", "min", "mins", "minute", "minutes" -> new Interval(0, 0, 60 * SECOND);
          case "s", "sec", "secs", "second", "seconds" -> new Interval(0, 0, SECOND);
          case "ms", "millisecond", "milliseconds" -> new Interval(0, 0, 1000);
          case "us", "microsecond", "microseconds" -> new Interval(0, 0, 1);
          default -> null;
        });
  }

  /** Reads text such as {@code 1 year -2 days 03:00}. */
  static Optional<Expr> parse(String text) {
    boolean ago = text.endsWith(" ago");
    String parts = ago ? text.substring(0, text.length() - " ago".length()) : text;
    var sum = new Interval(0, 0, 0);
    int end = 0;
    for (Matcher part = PART.matcher(parts); part.find(); end = part.end()) {
      Optional<Interval> span =
          part.group(6) == null
              ? Optional.of(clock(part))
              : unit(part.group(6)).map(unit -> unit.fraction(new BigDecimal(part.group(5))));
      if (span.isEmpty()) {
        return Optional.empty();
      }
      sum = sum.plus(span.get());
    }
    return end > 0 && end == parts.length()
        ? Optional.of(sum.times(ago ? -1 : 1).expression())
        : Optional.empty();
  }

  private static Interval clock(Matcher part) {
    BigDecimal minutes =
        new BigDecimal(part.group(2))
            .multiply(BigDecimal.valueOf(60))
            .add(new BigDecimal(part.group(3)));
    return new Interval(0, 0, 60 * SECOND)
        .fraction(minutes)
        .plus(
            new Interval(0, 0, SECOND)
                .fraction(new BigDecimal(Objects.requireNonNullElse(part.group(4), "0"))))
        .times(part.group(1).equals("-") ? -1 : 1);
  }

  /** So many of this unit. Years round to months; other fractions spill into the next part. */
  private Interval fraction(BigDecimal amount) {
    BigDecimal allMonths = amount.multiply(BigDecimal.valueOf(months));
    if (months > 1) {
      return new Interval(allMonths.setScale(0, RoundingMode.HALF_EVEN).longValueExact(), 0, 0);
    }
    BigDecimal allDays =
        amount
            .multiply(BigDecimal.valueOf(days))
            .add(allMonths.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(30)));
    BigDecimal rest =
        amount
            .multiply(BigDecimal.valueOf(microseconds))
            .add(allDays.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(DAY)));
    return new Interval(
        allMonths.toBigInteger().longValueExact(),
        allDays.toBigInteger().longValueExact(),
        rest.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
  }

  Interval plus(Interval other) {
    return new Interval(
        months + other.months, days + other.days, Math.addExact(microseconds, other.microseconds));
  }

  Interval times(long factor) {
    return new Interval(
        Math.multiplyExact(months, factor),
        Math.multiplyExact(days, factor),
        Math.multiplyExact(microseconds, factor));
  }

  LocalDateTime after(LocalDateTime start) {
    return start.plusMonths(months).plusDays(days).plus(microseconds, ChronoUnit.MICROS);
  }

  Expr expression() {
    return new Expr.Call(
        Function.INTERVAL,
        List.of(Expr.of(months), Expr.of(days), Expr.of(microseconds)),
        Type.INTERVAL);
  }
}
