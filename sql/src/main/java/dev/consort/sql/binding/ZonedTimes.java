package dev.consort.sql.binding;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.cast;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Values of {@code time with time zone}, which {@code current_time} gives. The type is carried as
 * its text, such as {@code 14:30:00+02}, and each operation here works on that text's two halves.
 */
record ZonedTimes(Expressions expressions) {

  private static final Pattern NAME = Pattern.compile("timetz|time(\\(\\d\\))? with time zone");
  private static final Pattern WITH_OFFSET =
      Pattern.compile("([^+-]*+)([+-])(1[0-5]|0?\\d)(?::?([0-5]\\d)(?::([0-5]\\d))?)?");

  private static final Expr UTC = Expr.of(Type.UTC);
  private static final Expr NO_OFFSET = cast(Expr.of("00:00"), Type.INTERVAL);

  /** More than the seconds between any two offsets. */
  private static final long OFFSETS = 1 << 17;

  static boolean isName(String type) {
    return NAME.matcher(type).matches();
  }

  static boolean isOne(Expr value) {
    return value.type().equals(Type.TIMETZ);
  }

  static Expr ofInstant(Expr instant) {
    Expr time = call("split_part", cast(instant, Type.TEXT), Expr.of(" "), Expr.of(2));
    return Functions.restored(call("nullif", time, Expr.of("")), Type.TIMETZ);
  }

  /** A cast to this type, where there is one. */
  Optional<Expr> from(Expr value) {
    if (isOne(value)) {
      return Optional.of(value);
    } else if (value.type().kind() == Type.Kind.TIMESTAMPTZ) {
      return Optional.of(ofInstant(value));
    } else if (!value.type().equals(Type.TIME) && !Literals.isUntyped(value)) {
      return Optional.empty();
    }
    String text = String.valueOf(Literals.value(value));
    Matcher written = WITH_OFFSET.matcher(text.strip().replaceFirst("(?i)(Z|UTC)$", "+00"));
    if (Literals.isQuoted(value) && written.matches()) {
      String offset =
          "%s%s:%s:%s"
              .formatted(
                  written.group(2), written.group(3), orZero(written, 4), orZero(written, 5));
      return Optional.of(
          of(
              cast(Expr.of(written.group(1).strip()), Type.TIME),
              cast(Expr.of(offset), Type.INTERVAL)));
    }
    Expr time = cast(value, Type.TIME);
    return Optional.of(of(time, offsetToday(time)));
  }

  private static String orZero(Matcher written, int group) {
    return written.group(group) == null ? "00" : written.group(group);
  }

  /** As in PostgreSQL, a plain time is in the project's zone, on the clock's day. */
  private Expr offsetToday(Expr time) {
    Type instants = expressions.environment().catalog().types().timestamptz();
    if (instants.name().equals(Type.UTC)) {
      return NO_OFFSET;
    }
    Expr local = call("+", expressions.clock().bind("current_date"), time);
    return call("-", local, call("timezone", UTC, cast(local, instants)));
  }

  private Expr offsetNow(Expr zone) {
    if (zone.equals(UTC)) {
      return NO_OFFSET;
    }
    Expr now = expressions.clock().bind("now");
    return call("-", call("timezone", zone, now), call("timezone", UTC, now));
  }

  private static Expr of(Expr time, Expr offset) {
    Expr digits = call("regexp_replace", cast(offset, Type.TEXT), Expr.of("(:00)+$"), Expr.of(""));
    Expr signed = call("replace", call("||", Expr.of("+"), digits), Expr.of("+-"), Expr.of("-"));
    return Functions.restored(call("||", cast(time, Type.TEXT), signed), Type.TIMETZ);
  }

  static Expr time(Expr zoned) {
    return cast(call("substring", cast(zoned, Type.TEXT), Expr.of("^[0-9:.]+")), Type.TIME);
  }

  private static Expr offset(Expr zoned) {
    Expr written = call("substring", cast(zoned, Type.TEXT), Expr.of("[+-][0-9:]+"));
    return cast(call("left", call("||", written, Expr.of(":00:00")), Expr.of(9)), Type.INTERVAL);
  }

  static Expr rounded(Expr zoned, int places) {
    return of(Functions.roundedTime(time(zoned), places), offset(zoned));
  }

  /** The same operands, but a time or a literal beside a value of this type becomes one. */
  List<Expr> alike(List<Expr> operands) {
    return operands.stream().anyMatch(ZonedTimes::isOne)
            && operands.stream().allMatch(ZonedTimes::isComparable)
        ? operands.stream().map(it -> from(it).orElseThrow()).toList()
        : operands;
  }

  /** Ints in the order of these operands: by the time in UTC, and then from east to west. */
  List<Expr> keys(List<Expr> operands) {
    List<Expr> zoned = alike(operands);
    return zoned.stream().allMatch(ZonedTimes::isOne)
        ? zoned.stream().map(ZonedTimes::key).toList()
        : operands;
  }

  private static boolean isComparable(Expr value) {
    return isOne(value) || value.type().equals(Type.TIME) || Literals.isUntyped(value);
  }

  private static Expr key(Expr zoned) {
    Expr microseconds = cast(call("*", epoch(zoned), Expr.of(1_000_000)), Type.INT);
    return call("-", call("*", microseconds, Expr.of(OFFSETS)), offsetSeconds(zoned));
  }

  private static Expr epoch(Expr zoned) {
    return call("-", call("extract", Expr.of("epoch"), time(zoned)), offsetSeconds(zoned));
  }

  private static Expr offsetSeconds(Expr zoned) {
    return cast(call("extract", Expr.of("epoch"), offset(zoned)), Type.INT);
  }

  /** A call that has such a value among its operands, if it is one that takes it. */
  Optional<Expr> apply(String name, List<Expr> operands) {
    if (name.equals("coalesce")) {
      return Optional.of(call(name, alike(operands)));
    } else if (operands.size() != 2) {
      return Optional.empty();
    }
    boolean comesFirst = isOne(operands.get(0));
    Expr zoned = operands.get(comesFirst ? 0 : 1);
    Expr other = operands.get(comesFirst ? 1 : 0);
    boolean isSpan =
        other.type().equals(Type.INTERVAL)
            || other.type().equals(Type.TIME)
            || Literals.isUntyped(other);
    if (isSpan && (name.equals("+") || (name.equals("-") && comesFirst))) {
      return Optional.of(of(call(name, time(zoned), cast(other, Type.INTERVAL)), offset(zoned)));
    } else if (name.equals("+") && other.type().equals(Type.DATE)) {
      Expr utc = call("-", call("+", other, time(zoned)), offset(zoned));
      return Optional.of(
          cast(
              call("timezone", UTC, utc),
              expressions.environment().catalog().types().timestamptz()));
    } else if (name.equals("timezone") && !comesFirst) {
      Expr ahead = offsetNow(other);
      return Optional.of(of(call("+", time(zoned), call("-", ahead, offset(zoned))), ahead));
    } else if (name.matches("extract|date_part") && Literals.value(other) instanceof String unit) {
      Expr part = part(unit, zoned);
      return Optional.of(name.equals("extract") ? part : cast(part, Type.FLOAT));
    }
    return Optional.empty();
  }

  private static Expr part(String unit, Expr zoned) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "epoch" -> epoch(zoned);
      case "timezone" -> cast(offsetSeconds(zoned), Type.decimal(5, 0));
      case "timezone_hour" -> call("extract", Expr.of("hour"), offset(zoned));
      case "timezone_minute" -> call("extract", Expr.of("minute"), offset(zoned));
      default -> call("extract", Expr.of(unit), time(zoned));
    };
  }
}
