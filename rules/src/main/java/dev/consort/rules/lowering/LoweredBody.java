package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Fitting;
import dev.consort.rules.checking.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A rule's body as atoms and conditions, with each variable replaced by what it stands for. */
final class LoweredBody {
  private final Rule rule;
  private final UnknownColumns unknowns;
  private final List<Atom> atoms = new ArrayList<>();
  private final Set<Expr> conditions = new LinkedHashSet<>();
  private final Map<Expr.Field, Value> values = new HashMap<>();

  /** What must not fail, whether or not anything needs its value. */
  private final Set<Expr> evaluated = new LinkedHashSet<>();

  /** The projections that negations need are added to {@code nodes}. */
  LoweredBody(Rule rule, UnknownColumns unknowns, Map<String, Node> nodes) {
    this.rule = rule;
    this.unknowns = unknowns;
    List<Rule.Match> positive =
        rule.premises(Rule.Match.class).filter(match -> !match.negated()).toList();
    Map<Expr.Field, List<ColumnPosition>> positions = ColumnPosition.inBody(rule);
    positive.forEach(match -> scan(match, positions));
    rule.body().forEach(this::define);
    for (int atom = 0; atom < positive.size(); atom++) {
      join(positive.get(atom), atom);
    }
    for (Rule.Premise premise : rule.body()) {
      if (premise instanceof Rule.Equality equality) {
        conditions.addAll(value(equality.left()).joins(value(equality.right())));
      } else if (premise instanceof Rule.Test test) {
        conditions.add(value(test.condition()).visible());
      } else if (premise instanceof Rule.Match match && match.negated()) {
        negate(match, nodes);
      }
    }
    rule.aggregations()
        .forEach(each -> values.put(each.result(), Value.plain(Expr.nullOf(each.result().type()))));
    List<Value> identity = rule.existentials().isEmpty() ? List.of() : frontier();
    for (int index = 0; index < rule.existentials().size(); index++) {
      Expr.Field variable = rule.existentials().get(index);
      Expr name = UnknownNames.of(rule.origin().rule(), index + 1, identity);
      values.put(variable, new Value(Expr.nullOf(variable.type()), name));
    }
  }

  /** The term that derives one head, with nulls in place of its aggregates. */
  Term giving(Rule.Head head) {
    Relation relation = unknowns.stored(head.relation());
    List<Value> row = head.values().stream().map(this::value).toList();
    List<Expr> columns = new ArrayList<>();
    for (int column = 0; column < row.size(); column++) {
      Expr written = head.values().get(column);
      Expr value =
          written instanceof Expr.Call && isAggregate(written)
              ? Expr.nullOf(relation.columns().get(column).type())
              : row.get(column).visible();
      columns.add(Objects.requireNonNull(Fitting.into(value, relation, column)));
    }
    for (int column : relation.unknowns()) {
      columns.add(Objects.requireNonNullElse(row.get(column).unknown(), Expr.nullOf(Type.TEXT)));
    }
    List<Expr> all = new ArrayList<>(conditions);
    evaluated.stream()
        .filter(expression -> expression.canFail() && !columns.contains(expression))
        .forEach(expression -> all.add(Expr.test(Function.EVALUATES, expression)));
    return new Term(1, atoms, all, columns, rule.origin());
  }

  /** The term that gives each match's own value in place of the head's one aggregate. */
  Term givingEachMatch(Rule.Head head) {
    Rule.Aggregation only = rule.aggregations().get(0);
    values.put(only.result(), Value.plain(visible(only.argument())));
    return giving(head);
  }

  /** Whether a value of the head follows from the rule's aggregates. */
  boolean isAggregate(Expr value) {
    return rule.aggregations().stream()
        .anyMatch(each -> value.fields().anyMatch(each.result()::equals));
  }

  /** What an expression of the rule is in its terms. An unknown is null. */
  Expr visible(Expr expression) {
    return value(expression).visible();
  }

  private List<Value> frontier() {
    return rule.frontier().stream().map(this::value).toList();
  }

  private Value value(Expr expression) {
    return expression instanceof Expr.Field variable
        ? Objects.requireNonNull(values.get(variable))
        : Value.plain(expression.substitute(variable -> value(variable).visible()));
  }

  /** A variable stands for the first column of its own type that it is an argument for. */
  private void scan(Rule.Match match, Map<Expr.Field, List<ColumnPosition>> positions) {
    Relation relation = unknowns.stored(match.relation());
    match
        .arguments()
        .forEach(
            (column, argument) -> {
              Value stored = Value.column(atoms.size(), relation, column);
              if (argument instanceof Expr.Field variable
                  && variable.type().equals(stored.visible().type())) {
                boolean carries = unknowns.reachAll(positions.getOrDefault(variable, List.of()));
                values.putIfAbsent(variable, carries ? stored : Value.plain(stored.visible()));
              }
            });
    atoms.add(Atom.scan(relation.node()));
  }

  private void define(Rule.Premise premise) {
    if (premise instanceof Rule.Assignment assignment) {
      Value value = value(assignment.value());
      values.put(assignment.variable(), value);
      evaluated.add(value.visible());
    } else if (premise instanceof Rule.Each each) {
      values.put(
          each.variable(), Value.plain(new Expr.Field(atoms.size(), 0, each.values().type())));
      atoms.add(each.values().mapExpressions(operand -> visible(operand).attempted()));
    }
  }

  private void join(Rule.Match match, int atom) {
    Relation relation = unknowns.stored(match.relation());
    arguments(match)
        .forEach(
            (column, argument) -> {
              Value stored = Value.column(atom, relation, column);
              if (!stored.visible().equals(argument.visible())) {
                conditions.addAll(argument.joins(stored));
              }
            });
  }

  private void negate(Rule.Match match, Map<String, Node> nodes) {
    SortedMap<Integer, Value> arguments = arguments(match);
    arguments.values().forEach(argument -> evaluated.add(argument.visible()));
    atoms.add(
        NegatedAtoms.lower(unknowns.stored(match.relation()), arguments, atoms.size(), nodes));
  }

  /** Constants take their columns' types where they can, so that columns need no cast. */
  private SortedMap<Integer, Value> arguments(Rule.Match match) {
    SortedMap<Integer, Value> arguments = new TreeMap<>();
    match
        .arguments()
        .forEach(
            (column, argument) -> {
              Type type = match.relation().columns().get(column).type();
              Expr fitted = argument instanceof Expr.Literal ? Fitting.fit(argument, type) : null;
              arguments.put(column, value(fitted == null ? argument : fitted));
            });
    return arguments;
  }
}
