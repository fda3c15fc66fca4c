package dev.consort.project.edits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program of rules and views that overlap, which is edited a little at a time. */
final class Draft {
  private static final List<String> CONDITIONS =
      List.of(
          "A < 2",
          "A < 3",
          "A <= B",
          "A != B",
          "B = 1",
          "B = 2",
          "B > 0",
          "C is null",
          "C is not null",
          "A = C",
          "C != 1",
          "12 / (A + B + C - 8) < 0",
          "A + B > 2");

  /** Each as a rule and as a view writes it. Those that bind {@code D} come first. */
  private static final List<List<String>> JOINS =
      List.of(
          List.of("s(B, D)", "join s j0(b0, d) on b0 = B"),
          List.of("u(B, D)", "join u j0(b0, d) on b0 = B"),
          List.of("s(C, D)", "left join s j0(b0, d) on b0 = C"),
          List.of("t(C, _)", "join t j1(c1_, e1) on c1_ = C"),
          List.of("t(B, 1)", "join t j2(b2, e2) on b2 = B and e2 = 1"),
          List.of("r(C, _, _)", "join r j3(c3_, f3, g3) on c3_ = C"),
          List.of("!t(A, _)", "not exists (select 1 from t n where n.c1 = A)"),
          List.of("!s(B, 2)", "not exists (select 1 from s n where n.c1 = B and n.c2 = 2)"));

  private static final int BINDING_JOINS = 3;
  private static final List<String> COLUMNS =
      List.of("A", "B", "C", "C", "D", "D", "1", "A + C", "60 / (A + C - 6)");
  private static final List<String> KEYS = List.of("A", "B", "D", "A % 2");
  private static final List<String> CALLS =
      List.of(
          "count(*)",
          "sum(C)",
          "avg(C)",
          "count(C)",
          "min(C)",
          "max(C)",
          "max(A)",
          "count(distinct C)",
          "sum(A + C)",
          "bool_or(C > 1)",
          "sum(C) filter (where A > 1)",
          "sum(cast(C as float))",
          "var_pop(C)");
  private static final List<String> RECURSIVE_RULES =
      List.of(
          "P(A, B) :- r(A, B, _).",
          "P(A, B) :- r(A, B, C), C < 2.",
          "P(A, B) :- s(A, B), !t(A, _).",
          "P(A, B) :- s(A, B).",
          "P(A, C) :- P(A, B), s(B, C).",
          "P(A, C) :- P(A, B), s(B, C), C != 2.",
          "P(A, C) :- P(A, B), s(B, C), !t(B, _).",
          "P(A, C) :- P(A, B), P(B, C).",
          "P(A, B) :- q(B, A).",
          "q(A, B) :- P(A, C), t(C, B).",
          "q(A, B) :- t(A, B).",
          "q(A, C) :- q(A, B), r(B, C, _).");

  /** How a definition is written. */
  private enum Form {
    RULES,
    UNION_ALL,
    UNION,
    GROUPS,
    ROLLUP,
    WINDOW,
    TOP
  }

  private record Branch(int base, Set<Integer> joins, Set<Integer> conditions) {
    Branch copy() {
      return new Branch(base, new TreeSet<>(joins), new TreeSet<>(conditions));
    }
  }

  private static final class Definition {
    String name;
    Form form;
    final List<Branch> branches = new ArrayList<>();
    final List<String> columns = new ArrayList<>(List.of("A", "B", "C"));
    final Set<Integer> keys = new TreeSet<>(Set.of(0, 1));
    final Set<Integer> calls = new TreeSet<>(Set.of(1));
  }

  private final Random random;
  private final List<Definition> definitions = new ArrayList<>();
  private final Set<Integer> recursion = new TreeSet<>(Set.of(0, 4));
  private String recursive = "p";
  private int names;

  Draft(Random random) {
    this.random = random;
    for (Form form :
        List.of(
            Form.RULES,
            Form.UNION_ALL,
            pick(List.of(Form.values())),
            Form.GROUPS,
            pick(List.of(Form.values())))) {
      Definition definition = new Definition();
      definition.name = "d" + names++;
      definition.form = form;
      definition.branches.add(branch(definitions.size()));
      definitions.add(definition);
    }
  }

  void edit() {
    int index = random.nextInt(definitions.size() + 1);
    if (index == definitions.size()) {
      recursive = random.nextInt(5) == 0 ? "p" + names++ : recursive;
      toggle(recursion, RECURSIVE_RULES.size());
      return;
    }
    Definition definition = definitions.get(index);
    Branch branch = pick(definition.branches);
    boolean groups = definition.form == Form.GROUPS || definition.form == Form.ROLLUP;
    switch (random.nextInt(groups ? 16 : 10)) {
      case 0, 1 -> toggle(branch.conditions(), CONDITIONS.size());
      case 2 -> swap(branch.conditions(), CONDITIONS.size());
      case 3, 4 -> toggle(branch.joins(), JOINS.size());
      case 5 -> {
        toggle(branch.conditions(), CONDITIONS.size());
        swap(branch.joins(), JOINS.size());
      }
      case 6 -> {
        if (definition.branches.size() > 1) {
          definition.branches.remove(branch);
        } else {
          definition.branches.add(branch(index));
        }
      }
      case 7 -> {
        if (definition.columns.size() > 3) {
          definition.columns.remove(3);
        } else {
          definition.columns.add(pick(COLUMNS));
        }
      }
      case 8 -> definition.columns.set(random.nextInt(3), pick(COLUMNS));
      case 9 -> {
        definition.name = random.nextBoolean() ? "d" + names++ : definition.name;
        definition.form =
            random.nextBoolean()
                ? pick(List.of(Form.values()).subList(0, index < 2 ? 3 : 7))
                : definition.form;
      }
      case 10, 11 -> toggle(definition.keys, KEYS.size());
      case 12 -> definition.form = definition.form == Form.GROUPS ? Form.ROLLUP : Form.GROUPS;
      default -> {
        toggle(definition.calls, CALLS.size());
        definition.calls.add(random.nextInt(CALLS.size()));
      }
    }
  }

  /** Often a copy of another definition's, so that there is something to fold. */
  private Branch branch(int index) {
    Branch branch =
        new Branch(
            index > 1 && random.nextInt(3) == 0 ? random.nextInt(2) : -1,
            new TreeSet<>(),
            new TreeSet<>());
    if (index > 0 && random.nextBoolean()) {
      branch = pick(definitions.get(random.nextInt(index)).branches).copy();
    }
    toggle(branch.joins(), JOINS.size());
    if (random.nextBoolean()) {
      toggle(branch.conditions(), CONDITIONS.size());
    }
    return branch;
  }

  private void toggle(Set<Integer> chosen, int choices) {
    if (random.nextInt(chosen.size() + 2) > 1) {
      chosen.remove(pick(List.copyOf(chosen)));
    } else {
      chosen.add(random.nextInt(choices));
    }
  }

  private void swap(Set<Integer> chosen, int choices) {
    if (!chosen.isEmpty()) {
      chosen.remove(pick(List.copyOf(chosen)));
    }
    chosen.add(random.nextInt(choices));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The rules, with the atoms of each in another order every time. */
  String rules() {
    StringBuilder text = new StringBuilder();
    text.append("source r(c1: int, c2: int, c3: int) from \"r.csv\".\n");
    Stream.of("s", "t", "u")
        .forEach(
            name ->
                text.append("source %1$s(c1: int, c2: int) from \"%1$s.csv\".\n".formatted(name)));
    text.append(
        "relation P(x: int, y: int).\nrelation q(x: int, y: int).\n".replace("P", recursive));
    recursion.forEach(
        rule -> text.append(RECURSIVE_RULES.get(rule).replace("P", recursive)).append('\n'));
    for (Definition definition : definitions) {
      if (definition.form == Form.RULES) {
        text.append(
            "relation "
                + definition.name
                + "("
                + numbered(definition.columns, "c%d: int")
                + ").\n");
        definition.branches.forEach(branch -> text.append(rule(definition, branch)));
      }
    }
    return text.toString();
  }

  private String rule(Definition definition, Branch branch) {
    List<String> body = new ArrayList<>(List.of(base(branch) + "(c1: A, c2: B, c3: C)"));
    joins(branch).forEach(join -> body.add(join.get(0)));
    branch.conditions().forEach(condition -> body.add(CONDITIONS.get(condition)));
    Collections.shuffle(body, random);
    return definition.name
        + "("
        + bound(String.join(", ", definition.columns), branch)
        + ") :- "
        + String.join(", ", body)
        + ".\n";
  }

  String views() {
    return definitions.stream()
        .filter(definition -> definition.form != Form.RULES)
        .map(definition -> "create view " + definition.name + " as " + query(definition) + ";\n")
        .collect(Collectors.joining());
  }

  private String query(Definition definition) {
    String columns = numbered(definition.columns, "%2$s as c%1$d");
    if (definition.form == Form.UNION) {
      return union(definition, "distinct " + columns, " union ");
    } else if (definition.form == Form.UNION_ALL) {
      return union(definition, columns, " union all ");
    }
    String from = " from (" + union(definition, "A, B, C, D as d", " union all ") + ") x";
    if (definition.form == Form.WINDOW) {
      return "select A, B, C, sum(C) over (partition by A) as total" + from;
    } else if (definition.form == Form.TOP) {
      return "select A, B, C" + from + " order by C, B limit 3";
    }
    List<String> keys = definition.keys.stream().map(KEYS::get).toList();
    List<String> items =
        Stream.concat(keys.stream(), definition.calls.stream().map(CALLS::get)).toList();
    String grouping =
        (definition.form == Form.ROLLUP ? " group by rollup (%s)" : " group by %s")
            .formatted(String.join(", ", keys));
    return "select " + numbered(items, "%2$s as c%1$d") + from + (keys.isEmpty() ? "" : grouping);
  }

  private String union(Definition definition, String columns, String operator) {
    return definition.branches.stream()
        .map(branch -> select(columns, branch))
        .collect(Collectors.joining(operator));
  }

  private String select(String columns, Branch branch) {
    StringBuilder text =
        new StringBuilder(
            "select " + bound(columns, branch) + " from " + base(branch) + " base(a, b, c)");
    List<String> conditions =
        new ArrayList<>(branch.conditions().stream().map(CONDITIONS::get).toList());
    for (List<String> join : joins(branch)) {
      if (join.get(1).startsWith("not")) {
        conditions.add(join.get(1));
      } else {
        text.append(' ').append(join.get(1));
      }
    }
    return text + (conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions));
  }

  private String base(Branch branch) {
    return branch.base() < 0 ? "r" : definitions.get(branch.base()).name;
  }

  private static List<List<String>> joins(Branch branch) {
    return Stream.concat(
            branch.joins().stream().filter(join -> join < BINDING_JOINS).limit(1),
            branch.joins().stream().filter(join -> join >= BINDING_JOINS))
        .map(JOINS::get)
        .toList();
  }

  private static String bound(String columns, Branch branch) {
    return branch.joins().stream().anyMatch(join -> join < BINDING_JOINS)
        ? columns
        : columns.replace("D", "B");
  }

  private static String numbered(List<String> items, String format) {
    return IntStream.range(0, items.size())
        .mapToObj(index -> format.formatted(index + 1, items.get(index)))
        .collect(Collectors.joining(", "));
  }
}
