package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.values.Interval;
import dev.consort.algebra.values.Zones;
import java.util.List;
import java.util.stream.Stream;

/** Functions of {@code timestamptz}, as those of timestamps in UTC or in the type's own zone. */
final class ZoneFunctions {
  private static final Expr IN_UTC = Expr.of(Type.UTC);
  private static final Expr NO_TIME = Literals.of(Interval.ZERO, Type.INTERVAL);

  private ZoneFunctions() {}

  static void define(FunctionTable table) {
    table.add("timezone", 2, 2, ZoneFunctions::atZone);
  }

  static boolean isInstant(Expr value) {
    return value.type().kind() == Type.Kind.TIMESTAMPTZ;
  }

  /** What the clocks of its zone show at an instant. Any other value stays as it is. */
  static Expr local(Expr value) {
    return isInstant(value) ? inZone(value, Expr.of(value.type().name())) : value;
  }

  /** The same in UTC, where differences are true lengths of time. */
  static Expr utc(Expr value) {
    return isInstant(value) ? inZone(value, IN_UTC) : value;
  }

  /** The instant at which the clocks of a type's zone show a timestamp. */
  static Expr instant(Expr local, Type type) {
    return instant(local, Expr.of(type.name()), type);
  }

  /** The inverse of {@link #utc}. */
  static Expr ofUtc(Expr moment, Type type) {
    return instant(moment, IN_UTC, type);
  }

  private static Expr instant(Expr local, Expr zone, Type type) {
    return Functions.apply(Function.AT_ZONE, type, local, zone);
  }

  private static Expr inZone(Expr instant, Expr zone) {
    boolean undoes =
        zone.equals(IN_UTC)
            && instant instanceof Expr.Call call
            && call.function() == Function.AT_ZONE
            && call.arguments().get(1).equals(IN_UTC);
    return undoes
        ? ((Expr.Call) instant).arguments().get(0)
        : Functions.apply(Function.AT_ZONE, Type.TIMESTAMP, instant, zone);
  }

  /** How many seconds the clocks of its zone are ahead of UTC at an instant. */
  static Expr offset(Expr instant) {
    Expr ahead = Functions.call("-", local(instant).finite(), utc(instant).finite());
    return Functions.with("/", TimeFunctions.part("epoch", ahead), Interval.SECOND);
  }

  private static Expr atZone(CallArguments call) {
    return isInstant(call.get(1))
        ? inZone(call.get(1), zone(call, 0))
        : instant(call.as(1, Type.TIMESTAMP), zone(call, 0), Type.timestamptz(Type.UTC));
  }

  private static Expr zone(CallArguments call, int index) {
    Expr zone = call.as(index, Type.TEXT);
    return Literals.value(zone) instanceof String name
        ? Expr.of(
            Zones.spelled(name)
                .orElseThrow(
                    () ->
                        MismatchException.type(
                            "\"" + name + "\" is not a time zone such as UTC or Europe/Berlin")))
        : zone;
  }

  /** Months and days go by the calendar, one after the other, and the rest by the clock. */
  static Expr shifted(Expr instant, Expr span) {
    Type type = instant.type();
    if (type.name().equals(Type.UTC)) {
      return instant(Functions.call("+", utc(instant), span), type);
    }
    List<Expr> parts = parts(span);
    Expr moved = instant;
    for (Expr part : parts.subList(0, 2)) {
      // Going through the calendar could lead to the other of two hours that look alike.
      Expr next = instant(Functions.call("+", local(moved), part), type);
      if (!Literals.isConstant(part)) {
        moved = Functions.call("case", Functions.call("=", part, NO_TIME), moved, next);
      } else if (!part.equals(NO_TIME)) {
        moved = next;
      }
    }
    return parts.get(2).equals(NO_TIME) ? moved : later(moved, parts.get(2));
  }

  private static Expr later(Expr instant, Expr span) {
    return ofUtc(Functions.call("+", utc(instant), span), instant.type());
  }

  /** An interval's months, its days and its time, each as an interval. */
  private static List<Expr> parts(Expr span) {
    if (Literals.isConstant(span) && Evaluator.constant(span) instanceof Interval value) {
      return Stream.of(
              new Interval(value.months(), 0, 0),
              new Interval(0, value.days(), 0),
              new Interval(0, 0, value.microseconds()))
          .map(part -> Literals.of(part, Type.INTERVAL))
          .toList();
    }
    Expr months = TimeFunctions.times("month", TimeFunctions.months(span));
    Expr days = TimeFunctions.times("day", TimeFunctions.part("day", span));
    return List.of(months, days, Functions.call("-", Functions.call("-", span, months), days));
  }

  /** {@code date_trunc}. An hour or less is cut off without a change of offset. */
  static Expr truncated(String unit, CallArguments call) {
    Expr instant = call.get(1);
    Expr zone = call.size() == 3 ? zone(call, 2) : Expr.of(instant.type().name());
    Expr local = inZone(instant, zone);
    Expr cut = Functions.call("date_trunc", Expr.of(unit), local);
    return unit.matches("hour|minute|.*second") && !zone.equals(IN_UTC)
        ? Functions.call(
            "coalesce", later(instant, Functions.call("-", cut.finite(), local.finite())), instant)
        : instant(cut, zone, instant.type());
  }
}
