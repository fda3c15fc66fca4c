package dev.consort.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Queries over {@link RandomMessages}. They are typed with care, so none of them can fail. */
final class RandomQueries {
  private final Random random;
  private final boolean namespaces;
  private final List<String> variables = new ArrayList<>();
  private int predicateDepth;

  RandomQueries(Random random, boolean namespaces) {
    this.random = random;
    this.namespaces = namespaces;
  }

  String next() {
    String body =
        any(
            () -> nodes(2),
            () -> nodes(2),
            () -> condition(2),
            () -> flwr(2),
            () -> flwr(2),
            () -> flwr(2),
            this::groups,
            () -> "(" + element(2) + ", " + number(2) + ")");
    if (body.contains("$word")) {
      body = "declare variable $word := " + pick("'x'", "('y', 'zebra')", "//@s") + "; " + body;
    }
    String prolog = pick("", "", " declare default element namespace 'urn:p';");
    return namespaces ? "declare namespace p = 'urn:p';" + prolog + "\n" + body : body;
  }

  private String flwr(int depth) {
    int outer = variables.size();
    StringBuilder query = new StringBuilder("(");
    String position = "0";
    for (int i = random.nextInt(4) == 0 ? 2 : 1; i > 0; i--) {
      String source = nodes(depth - 1);
      String variable = "$v" + variables.size();
      position = random.nextInt(6) == 0 ? variable + "at" : "0";
      query.append("for " + variable + (position.equals("0") ? "" : " at " + position));
      query.append(" in " + source + " ");
      variables.add(variable);
    }
    boolean let = random.nextInt(4) == 0;
    if (let) {
      query.append("let $l := " + nodes(depth - 1) + " ");
      query.append(pick("", "where $l ", "where $l/@s = 'x' ", "where not($l) "));
    }
    if (random.nextInt(3) > 0) {
      query.append("where " + condition(depth - 1) + " ");
    }
    if (random.nextInt(4) == 0) {
      query.append("stable order by " + key() + (random.nextBoolean() ? ", " + key() : "") + " ");
    }
    String result = content(depth - 1);
    query.append("return ");
    query.append(
        let || !position.equals("0")
            ? "<o at='{" + position + "}'>{" + (let ? "$l, " : "") + result + "}</o>"
            : result);
    variables.subList(outer, variables.size()).clear();
    return query.append(')').toString();
  }

  private String groups() {
    String key = pick("$g/@s", "name($g)", "number($g/@n)", "count($g/*)", "$g/@d/xs:dateTime(.)");
    return ("for $g in " + nodes(1) + pick("", " where $g/@s = " + word()))
        + (" group by $k := " + key + pick("", ", $j := exists($g/@n)"))
        + pick("", " where count($g) > 1", " where $g/@s = " + word())
        // The order of groups is each engine's own.
        + " order by $k, count($g/@n) return <g k='{ $k }'>{ count($g), sum($g/@n), $g[1]/*[1] }</g>";
  }

  private String key() {
    String variable = variables.get(variables.size() - 1);
    return pick(
            variable + "/@n", "number(" + variable + "/@n)", variable, "count(" + variable + "/*)")
        + pick("", " descending", " empty greatest", " descending empty greatest");
  }

  private String content(int depth) {
    if (depth < 0) {
      return nodes(0);
    }
    return any(
        () -> nodes(depth),
        () -> element(depth),
        () -> element(depth),
        () -> text(depth),
        () -> number(depth),
        () -> depth > 0 ? flwr(depth) : path(0) + pick("/text()", "//text()", "/node()"),
        () -> "(" + content(depth - 1) + ", " + content(depth - 1) + ")",
        () ->
            "(if ("
                + condition(depth)
                + ") then "
                + content(depth - 1)
                + " else "
                + pick("()", "'no'")
                + ")");
  }

  private String element(int depth) {
    String name = namespaces ? pick("e", "p:e") : "e";
    if (random.nextInt(5) == 0) {
      return "element " + name + " {attribute k {" + path(0) + "/@n}, " + content(depth - 1) + "}";
    }
    String declaration = namespaces ? pick("", "", " xmlns='urn:p'", " xmlns:q='urn:q'") : "";
    return "<"
        + name
        + declaration
        + any(() -> "", () -> " k='a&amp;{" + text(depth - 1) + "}'")
        + ">"
        + any(() -> "", () -> "{" + one(0) + "/@*}")
        + pick("", " ", " t ", "<i/>")
        + "{"
        + content(depth - 1)
        + "}"
        + any(() -> "", () -> " {" + content(depth - 1) + "}")
        + "</"
        + name
        + ">";
  }

  private String condition(int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      return any(
          () -> "(" + condition(depth - 1) + " and " + condition(depth - 1) + ")",
          () -> "(" + condition(depth - 1) + " and " + condition(depth - 1) + ")",
          () -> "(" + condition(depth - 1) + " or " + condition(depth - 1) + ")",
          () -> "not(" + condition(depth - 1) + ")",
          () -> pick("exists(", "empty(") + flwr(depth - 1) + ")",
          () -> "(" + pick("some", "every") + " $q in " + path(0) + " satisfies $q/@n > 1)");
    }
    String search = pick("contains(", "starts-with(", "ends-with(");
    return any(
        () -> nodes(depth - 1),
        () -> path(depth - 1) + pick("", "/@s", "/text()", "//@*") + " = " + word(),
        () -> path(depth - 1) + pick("", "/@s") + comparison() + word(),
        () -> path(depth - 1) + "/@n" + comparison() + constant(),
        () -> path(depth - 1) + "/@n = (" + constant() + ", " + constant() + ")",
        () -> constant() + comparison() + path(depth - 1) + "//@n",
        () -> path(0) + "/@n" + comparison() + path(0) + "/@n",
        () -> search + text(depth - 1) + ", " + word() + ")",
        () -> text(depth - 1) + pick(comparison(), " eq ", " lt ") + word(),
        () -> number(depth - 1) + comparison() + constant(),
        () -> path(depth - 1) + "/@s = $word",
        () -> "matches(" + text(depth - 1) + ", " + regexes().arguments() + ")",
        () -> path(0) + pick("", "/@s") + "[matches(., " + regexes().arguments() + ")]",
        () ->
            one(0) + pick("", "/@n", "/@d") + " castable as " + pick("xs:integer", "xs:dateTime?"),
        () -> path(depth - 1) + "/@d" + comparison() + moment(),
        () -> {
          String read = pick("@d", "xs:dateTime(@d)", "parse-ietf-date(@r)");
          return path(0) + "[" + read + " >= " + moment() + " and " + read + " < " + moment() + "]";
        });
  }

  private String moment() {
    String moment = "xs:dateTime('" + pick(RandomMessages.MOMENTS.toArray(String[]::new)) + "')";
    return moment
        + pick("", "", "", " + xs:dayTimeDuration('PT1H')", " - xs:yearMonthDuration('P1M')");
  }

  private RandomRegexes regexes() {
    return new RandomRegexes(random);
  }

  private String text(int depth) {
    if (depth < 0) {
      return any(
          () -> "string(" + one(0) + ")",
          () ->
              pick("lower-case(", "upper-case(", "normalize-space(") + one(0) + pick(")", "/@s)"));
    }
    return any(
        () -> text(-1),
        () -> pick("name(", "local-name(", "namespace-uri(") + one(depth) + ")",
        () -> "concat(" + text(depth - 1) + ", '-', " + number(depth - 1) + ")",
        () ->
            "substring("
                + text(depth - 1)
                + pick(", 1", ", 2.5", ", 1e1")
                + pick(")", ", 2)", ", 1.5)"),
        () ->
            pick("substring-before(", "substring-after(")
                + text(depth - 1)
                + pick(", 'y')", ", 'eb')"),
        () -> "translate(" + text(depth - 1) + ", 'xy😀', 'Q')",
        () -> "string-join(" + path(depth) + "/@n, '|')",
        () -> "encode-for-uri(" + text(depth - 1) + ")",
        () ->
            "("
                + text(depth - 1)
                + " => tokenize("
                + regexes().arguments()
                + ") => string-join('|'))",
        () ->
            "replace("
                + text(depth - 1)
                + ", "
                + regexes().arguments().replaceFirst("'(,|$)", "', '[\\$0\\$1]'$1")
                + ")",
        () -> "string-join(" + nodes(depth) + " ! concat(name(), position()))",
        () -> "string-join(distinct-values(" + path(depth) + "/name()))");
  }

  private String number(int depth) {
    if (depth < 0) {
      return any(this::constant, () -> "count(" + path(0) + ")");
    }
    return any(
        () -> "count(" + nodes(depth) + ")",
        () -> pick("sum(", "avg(", "min(", "max(") + path(depth) + pick("/@n)", "//@n)"),
        () -> "sum(1 to count(" + path(depth) + "))",
        () -> "string-length(" + text(depth - 1) + ")",
        () -> "number(" + one(depth) + pick(")", "/@n)"),
        () -> "(" + number(depth - 1) + pick(" + ", " - ", " * ") + number(depth - 1) + ")",
        () -> "(" + number(depth - 1) + pick(" div ", " mod ") + pick("3", "0.7", "3000") + ")",
        () -> pick("round(", "floor(", "ceiling(", "abs(") + number(depth - 1) + ")");
  }

  private String one(int depth) {
    String single =
        variables.isEmpty() || predicateDepth > 0 ? "." : variables.get(variables.size() - 1);
    return any(
        () -> single,
        () -> single + "/" + pick("*", "*:a", "b") + "[1]",
        () -> "(" + path(depth) + ")[" + pick("1", "2", "last()") + "]");
  }

  private String nodes(int depth) {
    return switch (random.nextInt(17)) {
      case 0 -> "(" + path(depth) + " | " + path(depth) + ")";
      case 1 -> path(depth) + "/*/..";
      case 2 -> "(" + path(depth) + ")[" + (depth < 0 ? "1" : predicate(depth)) + "]";
      case 3 -> path(depth) + "/descendant::" + name() + pick("", "[2]");
      case 4, 5 ->
          path(depth) + "/" + axis() + name() + pick("", "[1]", "[2]", "[last()]", "[@n][1]");
      case 6 -> "(" + path(depth) + pick(" except ", " intersect ") + path(depth) + ")";
      case 7 -> pick("head(%s)", "tail(%s)", "subsequence(%s, 2, 2)").formatted(path(depth));
      default -> path(depth);
    };
  }

  private String path(int depth) {
    StringBuilder path = new StringBuilder();
    if (predicateDepth > 0 && random.nextInt(8) > 0) {
      path.append(pick("", "", "./", ".//"));
    } else if (!variables.isEmpty() && random.nextInt(8) > 0) {
      path.append(variables.get(random.nextInt(variables.size()))).append(pick("/", "//"));
    } else {
      path.append(pick("//", "//", "/*/", "$doc//", "*/"));
    }
    for (int steps = 1 + random.nextInt(2) * random.nextInt(3); steps > 0; steps--) {
      path.append(name());
      while (depth > 0 && random.nextInt(3) == 0) {
        path.append('[').append(predicate(depth)).append(']');
      }
      path.append(steps > 1 ? pick("/", "//") : "");
    }
    return path.toString();
  }

  private String predicate(int depth) {
    predicateDepth++;
    String predicate =
        any(
            () -> pick("1", "2", "last()", "position() > 1", "last() - 1", "count(*)"),
            () -> "@s = " + word(),
            () ->
                pick("@n", "*/@n")
                    .replaceAll(".+", "$0 >= " + constant() + " and $0 < " + constant()),
            () -> "@n" + comparison() + constant(),
            () -> condition(depth - 1),
            () -> condition(depth - 1));
    predicateDepth--;
    return predicate;
  }

  private String axis() {
    return pick(
        "self::",
        "parent::",
        "ancestor::",
        "ancestor-or-self::",
        "descendant-or-self::",
        "following-sibling::",
        "preceding-sibling::");
  }

  private String name() {
    return namespaces ? pick("a", "b", "*", "*", "p:a", "p:*", "*:b") : pick("a", "b", "c", "*");
  }

  private String word() {
    List<String> words = RandomMessages.WORDS;
    return random.nextInt(12) == 0 ? "''" : "'" + words.get(random.nextInt(words.size())) + "'";
  }

  private String constant() {
    return pick("1", "2", "3", "2.5", "-1", "0", "1e1", "0.1");
  }

  private String comparison() {
    return pick(" = ", " = ", " != ", " < ", " <= ", " > ", " >= ");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @SafeVarargs
  private String any(Supplier<String>... choices) {
    return choices[random.nextInt(choices.length)].get();
  }
}
