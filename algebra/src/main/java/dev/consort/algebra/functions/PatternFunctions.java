package dev.consort.algebra.functions;

import static dev.consort.algebra.Type.BOOL;
import static dev.consort.algebra.Type.TEXT;
import static dev.consort.algebra.functions.Functions.apply;
import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.evaluation.Letters;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code LIKE} and regular expressions. */
final class PatternFunctions {
  private static final Expr NO_FLAGS = Expr.of("");

  private PatternFunctions() {}

  static void define(FunctionTable table) {
    table.add("like, ~~", 2, 3, call -> apply(Function.LIKE, BOOL, call.as(0, TEXT), like(call)));
    table.add(
        "ilike, ~~*",
        2,
        3,
        call -> apply(Function.LIKE, BOOL, call("lower", call.as(0, TEXT)), lower(like(call))));
    table.add("~, matches", 2, 2, call -> matches(call, false));
    table.add("~*", 2, 2, call -> matches(call, true));
    table.add("regexp_like", 2, 3, call -> matches(call, flags(call, 2, "[ic]*").endsWith("i")));
    table.add("similar to", 2, 2, PatternFunctions::similar);
    table.addNegation("not like, !~~", "like");
    table.addNegation("not ilike, !~~*", "ilike");
    table.addNegation("!~", "~");
    table.addNegation("!~*", "~*");
    table.addNegation("not similar to", "similar to");
    table.add("regexp_replace", 3, 4, PatternFunctions::replace);
    table.add("regexp_match", 2, 3, PatternFunctions::groups);
    table.add("regexp_split_to_array", 2, 3, PatternFunctions::split);
  }

  /** The groups of the first match as an array, or all of it if the pattern has no group. */
  private static Expr groups(CallArguments call) {
    Regex regex = Regex.of(call.text(1, "pattern"), flags(call, 2, "[ic]*").endsWith("i"));
    Expr text = call.as(0, TEXT);
    List<Expr> groups =
        IntStream.rangeClosed(Math.min(1, regex.groups()), regex.groups())
            .mapToObj(
                group ->
                    group(
                        new CallArguments(
                            call.name(), List.of(text, regex.literal(), Expr.of(group)))))
            .toList();
    return call("case", call("~", text, regex.literal()), ArrayFunctions.of(groups));
  }

  /** For each group, or else the whole pattern, an array of what it takes in each match. */
  static List<Expr> allGroups(CallArguments call) {
    String flags = flags(call, 2, "[gic]*");
    boolean ignoresCase = flags.replace("g", "").endsWith("i");
    Regex written = Regex.of(call.text(1, "pattern"), ignoresCase);
    Regex regex =
        written.groups() > 0
            ? written
            : Regex.of("(" + written.body() + ")", written.ignoresCase());
    boolean global = flags.contains("g");
    if (global && regex.canMatchNothing()) {
      throw MismatchException.unsupported(
          "finding every match of a pattern that can match the empty text is not supported");
    }
    regex.requireOneReading(
        IntStream.rangeClosed(1, regex.groups()).boxed().collect(Collectors.toSet()));
    return IntStream.rangeClosed(1, regex.groups())
        .mapToObj(
            group ->
                apply(
                    Function.REGEXP_ALL,
                    ArrayFunctions.TEXTS,
                    call.as(0, TEXT),
                    regex.literal(),
                    Expr.of(group)))
        .map(all -> global ? all : call("[:]", all, Expr.of(1), Expr.of(1)))
        .toList();
  }

  private static Expr split(CallArguments call) {
    String pattern = call.text(1, "pattern");
    Regex regex = Regex.of(pattern, flags(call, 2, "[ic]*").endsWith("i"));
    if (pattern.isEmpty() || regex.canMatchNothing()) {
      throw MismatchException.unsupported(
          "splitting at a pattern that can match the empty text is not supported");
    }
    regex.requireOneReading(Set.of());
    return apply(Function.REGEXP_SPLIT, ArrayFunctions.TEXTS, call.as(0, TEXT), regex.literal());
  }

  /** The numbered group of the first match: by default the first group, or else all of it. */
  static Expr group(CallArguments call) {
    Regex regex = Regex.of(call.text(1, "pattern"), false);
    long group = call.size() == 3 ? call.integer(2, "group") : Math.min(1, regex.groups());
    if (group < 0 || group > regex.groups()) {
      throw MismatchException.type("the pattern of `" + call.name() + "` has no group " + group);
    }
    regex.requireOneReading(Set.of((int) group));
    Regex grouped = group > 0 ? regex : Regex.of("(" + regex.body() + ")", regex.ignoresCase());
    return apply(
        Function.REGEXP_GROUP,
        TEXT,
        call.as(0, TEXT),
        grouped.literal(),
        Expr.of(Math.max(group, 1)));
  }

  /** The pattern, with a backslash as its escape. */
  private static Expr like(CallArguments call) {
    if (call.size() == 2 && Literals.value(call.get(1)) == null) {
      return call.as(1, TEXT);
    }
    String escape = call.size() == 3 ? call.text(2, "escape") : "\\";
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw MismatchException.type("the escape of `" + call.name() + "` must be one character");
    }
    var pattern = new StringBuilder();
    boolean escaped = false;
    for (int point : call.text(1, "pattern").codePoints().toArray()) {
      if (!escaped && Character.toString(point).equals(escape)) {
        escaped = true;
      } else {
        boolean special = point == '\\' || (escaped && (point == '%' || point == '_'));
        pattern.append(special ? "\\" : "").appendCodePoint(point);
        escaped = false;
      }
    }
    if (escaped) {
      throw MismatchException.type("a LIKE pattern must not end with its escape character");
    }
    return Expr.of(pattern.toString());
  }

  private static Expr lower(Expr pattern) {
    if (Literals.value(pattern) instanceof String text) {
      return Expr.of(Letters.lower(text));
    }
    return call("lower", pattern);
  }

  private static Expr matches(CallArguments call, boolean ignoreCase) {
    Expr pattern = call.as(1, TEXT);
    if (Literals.value(pattern) instanceof String text) {
      pattern = Regex.of(text, ignoreCase).literal();
    } else if (ignoreCase) {
      pattern = call("||", Expr.of("(?i)"), pattern);
    }
    return apply(Function.MATCHES, BOOL, call.as(0, TEXT), pattern);
  }

  private static Expr similar(CallArguments call) {
    String regex =
        Pattern.compile("(?s)\\\\.|\\[[^\\]]*\\]|[%_.^$]")
            .matcher(call.text(1, "pattern"))
            .replaceAll(
                token ->
                    switch (token.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      case ".", "^", "$" -> "\\\\$0";
                      default -> "$0";
                    });
    return call("~", call.as(0, TEXT), Expr.of("^(?:" + regex + ")$"));
  }

  private static Expr replace(CallArguments call) {
    String flags = flags(call, 3, "[gic]*");
    Regex regex = Regex.of(call.text(1, "pattern"), flags.replace("g", "").endsWith("i"));
    String replacement = call.text(2, "replacement");
    String escapes = "\\\\[\\\\&" + (regex.groups() > 0 ? "1-" + Math.min(regex.groups(), 9) : "");
    if (replacement.replaceAll(escapes + "]", "").contains("\\")) {
      throw MismatchException.type(
          "in a replacement, a backslash must come before `&`, a backslash or a group's number");
    }
    boolean global = flags.contains("g");
    if (global && !replacement.isEmpty() && regex.canMatchNothing()) {
      throw MismatchException.unsupported(
          "replacing every match of a pattern that can match the empty text is not supported");
    }
    regex.requireOneReading(groupsIn(replacement));
    return apply(
        Function.REGEXP_REPLACE,
        TEXT,
        call.as(0, TEXT),
        regex.literal(),
        Expr.of(replacement),
        Expr.of(global));
  }

  private static Set<Integer> groupsIn(String replacement) {
    return Pattern.compile("\\\\([1-9])")
        .matcher(replacement.replace("\\\\", ""))
        .results()
        .map(use -> Integer.valueOf(use.group(1)))
        .collect(Collectors.toSet());
  }

  private static String flags(CallArguments call, int index, String known) {
    String flags = call.orElse(index + 1, NO_FLAGS).text(index, "flags");
    if (!flags.matches(known)) {
      throw MismatchException.unsupported(
          "the flags \"" + flags + "\" of `" + call.name() + "` are not supported");
    }
    return flags;
  }
}
