package dev.consort.project.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded views over {@link SmallTables} that nest every construct in every other. Their results
 * never depend on how ties break, and no expression in them can fail on such small numbers.
 */
final class RandomViews {
  private final Random random;
  private final List<List<String>> tables =
      new ArrayList<>(
          List.of(List.of("a", "k", "x"), List.of("b", "k", "y"), List.of("c", "k", "j", "z")));
  private int aliases;

  /** How many more subqueries the present view may have. */
  private int budget;

  RandomViews(long seed) {
    random = new Random(seed);
  }

  /** Views, of which later ones may read earlier ones. */
  String views(int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      budget = 1 + random.nextInt(4);
      text.append("create view v" + i + " as " + query(2, List.of()) + ";\n");
      if (i == 0) {
        text.append("create view few as select * from v0 order by 1, 2 limit 9;\n");
        tables.add(List.of("few", "c0", "c1"));
      }
    }
    return text.toString();
  }

  /** A query of so many columns, which may read the outer ones. */
  private String query(int width, List<String> outer) {
    budget--;
    if (budget >= 0 && chance(5)) {
      String operator = pick("union", "intersect", "except") + pick("", " all");
      return "(" + query(width, outer) + ") " + operator + " (" + query(width, outer) + ")";
    }
    List<String> own = new ArrayList<>();
    String from = from(own, outer);
    List<String> visible = concat(own, outer);
    List<String> conditions = new ArrayList<>();
    if (!outer.isEmpty() && !chance(4)) {
      conditions.add(pick(own) + pick(" = ", " = ", " = ", " < ") + pick(outer));
    }
    if (chance(2)) {
      conditions.add(condition(visible));
    }
    String body =
        " from "
            + from
            + (conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions));
    String all = list(width, index -> String.valueOf(index + 1));
    return switch (random.nextInt(8)) {
      case 0, 1 -> grouped(width, own, outer, body);
      case 2 -> "select distinct " + columns(width, () -> value(visible)) + body;
      case 3 -> "select " + columns(width, () -> chance(2) ? pick(own) : window(own)) + body;
      case 4 ->
          "select %s%s order by %s%s limit 3 offset %d"
              .formatted(
                  columns(width, () -> value(visible)),
                  body,
                  all,
                  pick("", " desc"),
                  random.nextInt(2));
      default -> "select " + columns(width, () -> value(visible)) + body;
    };
  }

  private String grouped(int width, List<String> own, List<String> outer, String body) {
    List<String> keys = chance(4) ? List.of() : List.of(pick(own), pick(own));
    String clause =
        keys.isEmpty()
            ? " group by ()"
            : pick(" group by %s", " group by %s", " group by rollup (%s)", " group by cube (%s)")
                .formatted(String.join(", ", keys));
    Supplier<String> item =
        () -> keys.isEmpty() || chance(2) ? aggregate(own) : value(concat(keys, outer));
    String having = chance(3) ? " having " + aggregate(own) + comparison() + item.get() : "";
    return "select " + columns(width, item) + body + clause + having;
  }

  private String from(List<String> own, List<String> outer) {
    String from = item(own, outer, "");
    for (int joins = random.nextInt(5) / 2; joins > 0; joins--) {
      String kind = pick("inner", "left", "left", "right", "full");
      boolean lateral = (kind.equals("inner") || kind.equals("left")) && chance(2);
      List<String> right = new ArrayList<>();
      String item = item(right, lateral ? concat(own, outer) : outer, lateral ? "lateral " : "");
      String on = pick(own) + (kind.equals("full") || !chance(5) ? " = " : " < ") + pick(right);
      own.addAll(right);
      // PostgreSQL plans a full join only on plain conditions.
      String more =
          !kind.equals("full") && chance(3) ? " and " + condition(concat(own, outer)) : "";
      from += " " + kind + " join " + item + " on " + on + more;
    }
    return from;
  }

  private String item(List<String> own, List<String> outer, String lateral) {
    String alias = "t" + aliases++;
    if (budget >= 0 && chance(3)) {
      own.addAll(List.of(alias + ".c0", alias + ".c1"));
      return lateral + "(" + query(2, outer) + ") " + alias;
    }
    List<String> table = pick(tables);
    table.stream().skip(1).forEach(column -> own.add(alias + "." + column));
    return table.get(0) + " " + alias;
  }

  private String condition(List<String> columns) {
    return switch (random.nextInt(budget >= 0 ? 12 : 6)) {
      case 0 -> pick(columns) + pick(" is null", " is not null");
      case 1 -> "(" + condition(columns) + pick(" or ", " and ") + condition(columns) + ")";
      case 2 -> "(" + condition(columns) + ") " + pick("is not true", "is not false", "is null");
      case 3 ->
          pick(columns) + pick(" is distinct from ", " is not distinct from ") + pick(columns);
      case 4, 5 -> pick(columns) + comparison() + value(columns);
      case 6, 7 -> pick("", "not ") + "exists (" + query(1, columns) + ")";
      case 8, 9 -> pick(columns) + pick(" in (", " not in (") + query(1, columns) + ")";
      case 10 ->
          "(%s, %s) %s (%s)"
              .formatted(pick(columns), pick(columns), pick("in", "not in"), query(2, columns));
      default -> pick(columns) + comparison() + pick("any (", "all (") + query(1, columns) + ")";
    };
  }

  private String value(List<String> columns) {
    return switch (random.nextInt(budget >= 0 ? 11 : 9)) {
      case 0 -> pick(columns) + pick(" + ", " - ") + pick(columns);
      case 1 -> "coalesce(" + pick(columns) + ", " + random.nextInt(4) + ")";
      case 2 ->
          "case when %s then %s else %s end"
              .formatted(condition(columns), value(columns), pick(columns));
      case 9 -> "(select " + aggregate(List.of("q.c0")) + " from (" + query(1, columns) + ") q)";
      case 10 -> "(select c0 from (" + query(1, columns) + ") q order by 1 limit 1)";
      default -> pick(columns);
    };
  }

  private String aggregate(List<String> own) {
    String call =
        pick("count(*)", "count(%s)", "sum(%s)", "min(%s)", "max(%s)", "count(distinct %s)")
            .replace("%s", pick(own));
    return chance(6) ? call + " filter (where " + pick(own) + " > 1)" : call;
  }

  private String window(List<String> own) {
    return "%s over (%s order by %s%s)"
        .formatted(
            pick("rank()", "dense_rank()", "count(*)", "sum(" + pick(own) + ")"),
            pick("", "partition by " + pick(own)),
            pick(own),
            pick("", " desc", " nulls first"));
  }

  private String columns(int width, Supplier<String> value) {
    return list(width, index -> value.get() + " as c" + index);
  }

  private static String list(int width, IntFunction<String> item) {
    return IntStream.range(0, width).mapToObj(item).collect(Collectors.joining(", "));
  }

  private String comparison() {
    return pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
