package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.TimeFunctions.part;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code to_char} and {@code to_date}, built from simpler functions so that all engines agree. */
final class DateFormats {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\"([^\"]*)\"|(FM|fm)?((?i:YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI"
              + "|SS(?!S)|MS|US|IW|ID|AM|PM|Q|D))|T(?![HZM])|[^A-Za-z\"\\\\]|([A-Za-z]+|.)");
  private static final String MONTHS =
      "January,February,March,April,May,June,July,August,September,October,November,December";
  private static final String DAYS = "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday";
  private static final int LONGEST_NAME = 9;

  private DateFormats() {}

  static void define(FunctionTable table) {
    table.add("to_char", 2, 2, DateFormats::format);
    table.add("to_date", 2, 2, call -> parse(call, Type.DATE));
  }

  private static Expr format(CallArguments call) {
    Expr moment =
        call.is(0, Type.Kind.TIMESTAMPTZ) || call.is(0, Type.Kind.TIME)
            ? TimeFunctions.onTheClock(call.get(0))
            : call.as(0, Type.TIMESTAMP);
    List<Expr> pieces = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(call.text(1, "format")); token.find(); ) {
      if (token.group(4) != null) {
        throw unsupported(call, token.group());
      }
      pieces.add(
          token.group(3) == null
              ? Expr.of(Objects.requireNonNullElse(token.group(1), token.group()))
              : field(token.group(3), token.group(2) == null, moment.finite()));
    }
    if (pieces.stream().allMatch(Expr.Literal.class::isInstance)) {
      throw MismatchException.type("the format of `to_char` names no part of a date");
    }
    return TextFunctions.join(pieces.stream());
  }

  private static Expr field(String written, boolean padded, Expr moment) {
    BiFunction<Expr, Integer, Expr> digits =
        (number, width) -> {
          Expr text = CastFunctions.cast(number, Type.TEXT);
          return padded ? call("lpad", text, Expr.of(width), Expr.of("0")) : text;
        };
    Expr hour = part("hour", moment);
    Expr microsecond = part("microsecond", moment);
    String field = written.toUpperCase(Locale.ROOT);
    return switch (field) {
      case "YYYY" -> digits.apply(part("year", moment), 4);
      case "IYYY" -> digits.apply(part("isoyear", moment), 4);
      case "YY" -> digits.apply(with("%", part("year", moment), 100), 2);
      case "Q" -> digits.apply(part("quarter", moment), 1);
      case "MM" -> digits.apply(part("month", moment), 2);
      case "IW" -> digits.apply(part("week", moment), 2);
      case "DDD" -> digits.apply(part("doy", moment), 3);
      case "DD" -> digits.apply(part("day", moment), 2);
      case "ID" -> digits.apply(part("isodow", moment), 1);
      case "D" -> digits.apply(with("+", part("dow", moment), 1), 1);
      case "HH24" -> digits.apply(hour, 2);
      case "HH12", "HH" -> digits.apply(with("+", with("%", with("+", hour, 11), 12), 1), 2);
      case "MI" -> digits.apply(part("minute", moment), 2);
      case "SS" -> digits.apply(with("/", microsecond, 1_000_000), 2);
      case "MS" -> digits.apply(with("%", with("/", microsecond, 1000), 1000), 3);
      case "US" -> digits.apply(with("%", microsecond, 1_000_000), 6);
      case "AM", "PM" -> named("AM,PM", written, with("+", with("/", hour, 12), 1));
      default -> {
        Expr name =
            field.startsWith("M")
                ? named(MONTHS, written, part("month", moment))
                : named(DAYS, written, part("isodow", moment));
        if (field.equals("MON") || field.equals("DY")) {
          yield with("left", name, 3);
        }
        yield padded ? with("rpad", name, LONGEST_NAME) : name;
      }
    };
  }

  private static Expr with(String function, Expr value, long constant) {
    return call(function, value, Expr.of(constant));
  }

  /** One of the names, in the case that the format is written in. */
  private static Expr named(String names, String written, Expr position) {
    String cased =
        Character.isLowerCase(written.charAt(0))
            ? names.toLowerCase(Locale.ROOT)
            : Character.isUpperCase(written.charAt(1)) ? names.toUpperCase(Locale.ROOT) : names;
    List<Expr> branches = new ArrayList<>();
    for (String name : cased.split(",", -1)) {
      branches.add(with("=", position, branches.size() / 2 + 1));
      branches.add(Expr.of(name));
    }
    return call("case", branches);
  }

  /** Reorders the fields into ISO form, and casts that. What follows is ignored. */
  static Expr parse(CallArguments call, Type type) {

    String format = call.text(1, "format").toUpperCase(Locale.ROOT);
    boolean byWeek = format.contains("IYYY");
    String fields =
        (byWeek ? "IYYY|IW|ID" : "YYYY|MM|DD") + (type.equals(Type.DATE) ? "" : "|HH24|MI|SS");
    List<String> order = new ArrayList<>();
    var pattern = new StringBuilder("^ *");
    String width = format.matches("[A-Z24]+") ? "{2})" : "{1,2})";
    for (Matcher token = Pattern.compile(fields + "|\"T\"|[A-Z]+|.").matcher(format);
        token.find(); ) {
      String field = token.group();
      if (field.matches(fields) && !order.contains(field)) {
        order.add(field);
        pattern
            .append("([0-9]")
            .append(field.endsWith("YYY") ? "{4})" : field.equals("ID") ? ")" : width);
      } else if (field.matches("[-/. ]")) {
        pattern.append("[-/. ]");
      } else if (field.matches(":|\"T\"") && !type.equals(Type.DATE)) {
        pattern.append(field.replace("\"", ""));
      } else {
        throw unsupported(call, field);
      }
    }
    if (!byWeek && !order.contains("YYYY")) {
      throw MismatchException.type("the format of `" + call.name() + "` needs YYYY");
    }
    String iso =
        Stream.of(byWeek ? "IYYY" : "YYYY", "MM", "DD")
            .map(field -> order.contains(field) ? "\\" + (order.indexOf(field) + 1) : "01")
            .collect(Collectors.joining("-"));
    if (!type.equals(Type.DATE)) {
      iso +=
          Stream.of("HH24", "MI", "SS")
              .map(field -> order.contains(field) ? "\\" + (order.indexOf(field) + 1) : "00")
              .collect(Collectors.joining(":", " ", ""));
    }
    Expr text = call.as(0, Type.TEXT);
    Expr whole = Expr.of(pattern + "(?:[^0-9].*)?$");
    Expr misfit = call("||", text, Expr.of(" does not have the format " + format));
    Expr moment = CastFunctions.cast(call("regexp_replace", text, whole, Expr.of(iso)), type);
    Expr misfits = call("!~", text, whole);
    if (byWeek) {
      Expr week = number("IW", order, text, whole);
      Expr day = number("ID", order, text, whole);
      misfits = call("or", misfits, call("not", call("and", isUpTo(week, 53), isUpTo(day, 7))));
      moment = inWeek(moment, week, day);
    }
    return call("case", misfits, Functions.apply(Function.FAIL, type, misfit), moment);
  }

  /** A field of a text, or 1 if the format lacks it. */
  private static Expr number(String field, List<String> order, Expr text, Expr whole) {
    Expr group = Expr.of("\\" + (order.indexOf(field) + 1));
    return order.contains(field)
        ? CastFunctions.cast(call("regexp_replace", text, whole, group), Type.INT)
        : Expr.of(1);
  }

  private static Expr isUpTo(Expr number, long most) {
    return call("between", number, Expr.of(1), Expr.of(most));
  }

  /** Moves a time on New Year's Day to a day of an ISO week. The first week holds January 4th. */
  private static Expr inWeek(Expr newYear, Expr week, Expr day) {
    Expr fourth = part("isodow", with("+", CastFunctions.cast(newYear, Type.DATE), 3));
    Expr days = call("-", call("+", with("*", week, 7), day), with("+", fourth, 4));
    Expr zero = Expr.of(0);
    return call(
        "+",
        newYear,
        newYear.type().equals(Type.DATE) ? days : call("make_interval", zero, zero, zero, days));
  }

  private static MismatchException unsupported(CallArguments call, String field) {
    return MismatchException.unsupported(
        "`" + field + "` is not supported in the format of `" + call.name() + "`");
  }
}
