package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static dev.consort.algebra.functions.Functions.with;
import static dev.consort.algebra.functions.TimeFunctions.part;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code to_date} and {@code to_timestamp} with a format. They put the fields of a text into ISO
 * form, and cast that. What follows the last field is ignored.
 */
final class DateReading {
  private static final String CLOCK_FIELDS = "|HH24|HH12|HH|MI|SS|MS|US|AM|PM";
  private static final Map<String, String> SYNONYMS = Map.of("HH", "HH12", "PM", "AM");

  /** Of each of these, a format may have only one. */
  private static final List<String> RIVALS =
      List.of("YYYY|YY", "MM|MON|MONTH", "HH24|HH12", "HH24|AM", "MS|US");

  /** A year of two digits is in this century if it is below this. */
  private static final int FIRST_OF_LAST_CENTURY = 70;

  private final List<String> order = new ArrayList<>();
  private final List<Expr> pieces = new ArrayList<>();
  private final StringBuilder template = new StringBuilder();
  private final Expr text;
  private final Expr whole;

  private DateReading(CallArguments call, String format, String fields) {
    var pattern = new StringBuilder("^ *");
    boolean isPacked = format.matches("[A-Z124]+");
    for (Matcher token = Pattern.compile(fields + "|\"[A-Z ]*\"|[A-Z]+|.").matcher(format);
        token.find(); ) {
      String field = SYNONYMS.getOrDefault(token.group(), token.group());
      if (field.matches(fields) && !hasRivalOf(field)) {
        order.add(field);
        pattern.append('(').append(syntax(field, isPacked)).append(')');
      } else if (field.matches("[-/., ]")) {
        pattern.append("[-/., ]");
      } else if (field.matches(":|\".*\"")) {
        pattern.append(field.replace("\"", "").toLowerCase(Locale.ROOT));
      } else {
        throw DateFormats.unsupported(call, token.group());
      }
    }
    Expr given = call.as(0, Type.TEXT);
    text = format.matches(".*(\"|MON|[AP]M).*") ? call("lower", given) : given;
    whole = Expr.of(pattern + (format.endsWith("MONTH") ? "(?:[^a-z].*)?$" : "(?:[^0-9].*)?$"));
  }

  static Expr of(CallArguments call, Type type) {
    String format = call.text(1, "format").toUpperCase(Locale.ROOT);
    boolean byWeek = format.contains("IYYY");
    var reading =
        new DateReading(
            call, format, (byWeek ? "IYYY|IW|ID" : "YYYY|YY|MONTH|MON|MM|DD") + CLOCK_FIELDS);
    if (!byWeek && !reading.has("YYYY") && !reading.has("YY")) {
      throw MismatchException.type("the format of `" + call.name() + "` needs YYYY");
    }
    Expr moment = CastFunctions.cast(reading.iso(), type);
    Expr misfits = call("!~", reading.text, reading.whole);
    if (reading.has("HH12")) {
      misfits = call("or", misfits, call("not", isUpTo(reading.number("HH12"), 12)));
    }
    if (byWeek) {
      Expr week = reading.number("IW");
      Expr day = reading.number("ID");
      misfits = call("or", misfits, call("not", call("and", isUpTo(week, 53), isUpTo(day, 7))));
      moment = inWeek(moment, week, day);
    }
    Expr misfit = call("||", call.as(0, Type.TEXT), Expr.of(" does not have the format " + format));
    return call("case", misfits, Functions.apply(Function.FAIL, type, misfit), moment);
  }

  private boolean has(String field) {
    return order.contains(field);
  }

  private boolean hasRivalOf(String field) {
    return has(field)
        || RIVALS.stream()
            .anyMatch(
                rivals ->
                    field.matches(rivals) && order.stream().anyMatch(it -> it.matches(rivals)));
  }

  private static String syntax(String field, boolean isPacked) {
    return switch (field) {
      case "YYYY", "IYYY" -> "[0-9]{4}";
      case "YY" -> "[0-9]{2}";
      case "ID" -> "[0-9]";
      case "MON" -> "[a-z]{3}";
      case "MONTH" -> "[a-z]{3,9}";
      case "AM" -> "[ap]m";
      case "MS" -> "[0-9]{1,3}";
      case "US" -> "[0-9]{1,6}";
      default -> isPacked ? "[0-9]{2}" : "[0-9]{1,2}";
    };
  }

  private Expr iso() {
    if (has("YY")) {
      Expr year = number("YY");
      compute(
          call(
              "+",
              year,
              call("case", with("<", year, FIRST_OF_LAST_CENTURY), Expr.of(2000), Expr.of(1900))));
    } else {
      copy("", has("IYYY") ? "IYYY" : "YYYY", "");
    }
    template.append('-');
    if (has("MON") || has("MONTH")) {
      compute(has("MON") ? month("MON", 3) : month("MONTH", DateFormats.LONGEST_NAME));
    } else {
      copy("", "MM", "01");
    }
    copy("-", "DD", "01");
    template.append(' ');
    if (has("HH12")) {
      Expr afternoon =
          has("AM")
              ? call("case", call("=", field("AM"), Expr.of("pm")), Expr.of(12), Expr.of(0))
              : Expr.of(0);
      compute(call("+", with("%", number("HH12"), 12), afternoon));
    } else {
      copy("", "HH24", "00");
    }
    copy(":", "MI", "00");
    copy(":", "SS", "00");
    copy(".", has("MS") ? "MS" : "US", "0");
    flush();
    return TextFunctions.join(pieces.stream());
  }

  private void copy(String before, String field, String otherwise) {
    template.append(before).append(has(field) ? reference(field) : otherwise);
  }

  private void compute(Expr number) {
    flush();
    pieces.add(CastFunctions.cast(number, Type.TEXT));
  }

  private void flush() {
    if (!template.isEmpty()) {
      pieces.add(
          template.indexOf("\\") < 0
              ? Expr.of(template.toString())
              : replaced(template.toString()));
      template.setLength(0);
    }
  }

  /** The number of a month whose name has at most so many letters, or 0 for any other word. */
  private Expr month(String field, int letters) {
    String names =
        Stream.of(DateFormats.MONTHS.toLowerCase(Locale.ROOT).split(",", -1))
            .map(name -> "," + (name + " ".repeat(letters)).substring(0, letters))
            .collect(Collectors.joining());
    Expr place =
        call(
            "strpos",
            Expr.of(names),
            call("||", Expr.of(","), with("rpad", field(field), letters)));
    return with("/", with("+", place, letters), letters + 1);
  }

  /** A field of the text, or 1 if the format lacks it. */
  private Expr number(String field) {
    return has(field) ? CastFunctions.cast(field(field), Type.INT) : Expr.of(1);
  }

  private Expr field(String field) {
    return replaced(reference(field));
  }

  private String reference(String field) {
    return "\\" + (order.indexOf(field) + 1);
  }

  private Expr replaced(String replacement) {
    return call("regexp_replace", text, whole, Expr.of(replacement));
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
}
