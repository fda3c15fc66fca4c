package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.planner.equivalence.Conditions;
import dev.consort.planner.equivalence.Spellings;
import dev.consort.planner.rewriting.Rewriting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes terms as rules, for people to read. A table other than a node's present rows is marked, as
 * in {@code gene@change} and {@code gene@old}; a set read with its counts is {@code gene@counted}.
 *
 * @param widths the number of columns of a table, or 0 if that is not known
 */
record RuleText(ToIntFunction<Table> widths, ShownNames names) {
  private static final int MOST_RULES = 20;

  List<String> of(Table target, Rewriting rewriting) {
    List<String> lines = new ArrayList<>();
    rewriting.helpers().forEach((helper, terms) -> lines.addAll(of(helper, terms)));
    lines.addAll(of(target, rewriting.terms()));
    return lines;
  }

  /** A line per term, after its sign. */
  List<String> of(Table target, List<Term> terms) {
    List<String> lines = new ArrayList<>();
    for (Term term : terms.subList(0, Math.min(MOST_RULES, terms.size()))) {
      long copies = Math.abs(term.coefficient());
      Rule rule = new Rule(term);
      lines.add(
          (term.coefficient() < 0 ? "- " : "+ ")
              + (copies == 1 ? "" : copies + " * ")
              + (name(target) + rule.list(term.head()) + rule.body()));
    }
    if (terms.size() > MOST_RULES) {
      lines.add("and " + (terms.size() - MOST_RULES) + " more");
    }
    return lines;
  }

  String rollingUp(Node.Aggregate node, Term partials, List<AggregateCall> calls) {
    Rule rule = new Rule(partials);
    String keys = rule.list(node.grouping().keys().stream().map(partials.head()::get).toList());
    return "+ "
        + name(node)
        + keys
        + (calls.isEmpty() ? "" : " with " + names(calls))
        + " rolled up"
        + rule.body();
  }

  String computing(Node.Aggregate node, List<AggregateCall> calls) {
    return "+ " + name(node) + " with " + names(calls) + " computed from its input";
  }

  static String names(List<AggregateCall> calls) {
    return calls.stream().map(call -> call.function().sqlName()).collect(Collectors.joining(", "));
  }

  String name(Node node) {
    return names.of(node.name());
  }

  private String name(Table table) {
    if (table.isScratch()) {
      return "helper" + table.part();
    }
    String mark = table.isChange() ? "@change" : table.isRetired() ? "@old" : "";
    return names.of(table.node()) + mark;
  }

  /** One term, in which a variable stands for each class of equal fields that is used. */
  private final class Rule {
    private final Term term;

    private final Conditions classes;
    private final Map<Expr, String> variables = new HashMap<>();
    private final ExpressionText text = new ExpressionText(this::variable);

    Rule(Term term) {
      this.term = term;

      this.classes = Conditions.of(equalities().toList());
    }

    private Stream<Expr> equalities() {
      return Stream.concat(
              term.conditions().stream(),
              term.atoms().stream().flatMap(atom -> atom.expressions().stream()))
          .filter(condition -> Spellings.operands(condition, Function.EQUAL).size() == 2)
          .filter(
              condition ->
                  ((Expr.Call) condition)
                      .arguments().stream().noneMatch(Expr.Call.class::isInstance));
    }

    String body() {
      List<String> parts = new ArrayList<>();
      for (int index = 0; index < term.atoms().size(); index++) {
        Atom atom = term.atoms().get(index);
        if (atom instanceof Atom.Read read) {
          List<String> match = conditions(atom.expressions());
          parts.add(
              read(read, index)
                  + (match.isEmpty() ? "" : " where (" + String.join(", ", match) + ")"));
        } else if (atom instanceof Atom.Generator generator) {
          String value = text.of(new Expr.Field(index, 0, generator.type()));
          parts.add(value + " in " + generator.function() + list(atom.expressions()));
        }
      }
      parts.addAll(conditions(term.conditions()));
      return (parts.isEmpty() ? "" : " :- " + String.join(", ", parts)) + ".";
    }

    private List<String> conditions(List<Expr> conditions) {
      return conditions.stream()
          .filter(
              condition ->
                  Spellings.operands(condition, Function.EQUAL).stream()
                          .map(classes::valueOf)
                          .distinct()
                          .count()
                      != 1)
          .map(text::of)
          .toList();
    }

    private String read(Atom.Read read, int atom) {
      Map<Integer, Expr> used = new HashMap<>();
      term.expressions()
          .flatMap(Expr::fields)
          .filter(field -> field.atom() == atom)
          .forEach(field -> used.put(field.column(), field));
      int width =
          Math.max(
              read.table().isScratch() ? 0 : widths.applyAsInt(read.table()),
              used.keySet().stream().mapToInt(column -> column + 1).max().orElse(0));
      boolean isCounted =
          read.reading() == Atom.Reading.WEIGHTED
              && !read.table().isScratch()
              && !read.table().isChange();
      return (read instanceof Atom.Absent ? "!" : "")
          + name(read.table())
          + (read.reading() == Atom.Reading.BEFORE ? "@old" : isCounted ? "@counted" : "")
          + IntStream.range(0, width)
              .mapToObj(column -> used.containsKey(column) ? text.of(used.get(column)) : "_")
              .collect(Collectors.joining(", ", "(", ")"));
    }

    String list(List<Expr> values) {
      return text.list(values);
    }

    /** Or the constant that the field is equated with. */
    private String variable(Expr.Field field) {
      Expr value = classes.valueOf(field);
      if (value instanceof Expr.Literal) {
        return text.of(value);
      }
      int number = variables.size();
      return variables.computeIfAbsent(
          value, unused -> (char) ('A' + number % 26) + (number < 26 ? "" : "" + number / 26));
    }
  }
}
