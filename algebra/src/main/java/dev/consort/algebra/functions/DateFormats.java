package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;
import static dev.consort.algebra.functions.TimeFunctions.part;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code to_char} of times and intervals, built from simpler functions so that all engines agree.
 */
final class DateFormats {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\"([^\"]*)\"|(FM|fm)?((?i:YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI"
              + "|SS(?!S)|MS|US|IW|ID|AM|PM|Q|D|WW|W|FF[1-6]))(th|TH)?|T(?![HZM])|[^A-Za-z\"\\\\]|([A-Za-z]+|.)");
  static final String MONTHS =
      "January,February,March,April,May,June,July,August,September,October,November,December";
  private static final String DAYS = "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday";
  static final int LONGEST_NAME = 9;

  private DateFormats() {}

  static void define(FunctionTable table) {
    table.add("to_char", 2, 2, DateFormats::format);
    table.add("to_date", 2, 2, call -> DateReading.of(call, Type.DATE));
  }

  private static Expr format(CallArguments call) {
    if (call.get(0).type().isNumber()) {
      return NumberFormats.format(call);
    }
    Expr moment =
        call.is(0, Type.Kind.INTERVAL)
            ? call.get(0)
            : call.is(0, Type.Kind.TIMESTAMPTZ) || call.is(0, Type.Kind.TIME)
                ? TimeFunctions.onTheClock(call.get(0))
                : call.as(0, Type.TIMESTAMP);
    List<Expr> pieces = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(call.text(1, "format")); token.find(); ) {
      if (token.group(5) != null) {
        throw unsupported(call, token.group());
      }
      pieces.add(
          token.group(3) == null
              ? Expr.of(Objects.requireNonNullElse(token.group(1), token.group()))
              : field(call, token, moment.finite()));
    }
    if (pieces.stream().allMatch(Expr.Literal.class::isInstance)) {
      throw MismatchException.type("the format of `to_char` names no part of a date");
    }
    return TextFunctions.join(pieces.stream());
  }

  private static Expr field(CallArguments call, Matcher token, Expr value) {
    String written = token.group(3);
    boolean padded = token.group(2) == null;
    String ending = token.group(4);
    boolean isSpan = value.type().equals(Type.INTERVAL);
    boolean isTime = call.is(0, Type.Kind.TIME);
    if ((isSpan && !written.matches("(?i)DD|HH24|MI|SS"))
        || (isTime && !written.matches("(?i)HH.*|MI|[SMU]S|FF.|[AP]M"))
        || (ending != null && (isSpan || written.matches("(?i)MON.*|DAY|DY|[AP]M")))) {
      throw unsupported(call, token.group());
    }
    if (isSpan) {
      return ofInterval(written.toUpperCase(Locale.ROOT), padded, value);
    }
    // A timestamp's hour cannot be 24.
    Expr text =
        isTime && written.equalsIgnoreCase("HH24")
            ? ofInterval("HH24", padded, CastFunctions.cast(call.get(0), Type.INTERVAL))
            : ofMoment(written, padded, value);
    return ending == null ? text : call("||", text, ordinalEnding(text, ending));
  }

  private static Expr ordinalEnding(Expr digits, String written) {
    List<Expr> branches = new ArrayList<>();
    for (String ending : List.of("st", "nd", "rd")) {
      branches.add(call("~", digits, Expr.of("(^|[^1])" + (branches.size() / 2 + 1) + "$")));
      branches.add(Expr.of(written.equals("TH") ? ending.toUpperCase(Locale.ROOT) : ending));
    }
    branches.add(Expr.of(written));
    return call("case", branches);
  }

  /** Each part has its own sign, and as many digits as it needs. */
  private static Expr ofInterval(String field, boolean padded, Expr span) {
    Expr number =
        switch (field) {
          case "DD" -> part("day", span);
          case "HH24" -> part("hour", span);
          case "MI" -> part("minute", span);
          default -> with("/", part("microsecond", span), 1_000_000);
        };
    Expr text = CastFunctions.cast(number, Type.TEXT);
    Expr single = Expr.of(field.equals("DD") ? "^()([0-9])$" : "^(-?)([0-9])$");
    return padded ? call("regexp_replace", text, single, Expr.of("\\10\\2")) : text;
  }

  private static Expr ofMoment(String written, boolean padded, Expr moment) {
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
      case "WW" -> digits.apply(with("/", with("+", part("doy", moment), 6), 7), 2);
      case "W" -> digits.apply(with("/", with("+", part("day", moment), 6), 7), 1);
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
          with("left", ofMoment("US", true, moment), field.charAt(2) - '0');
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

  static MismatchException unsupported(CallArguments call, String field) {
    return MismatchException.unsupported(
        "`" + field + "` is not supported in the format of `" + call.name() + "`");
  }
}
