package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks one rule: its body, which binds the variables, then its unknowns and its heads. */
final class RuleChecker {
  private final Statement.Clause clause;
  private final Schema schema;
  private final List<Problem> problems;
  private final RuleScope scope;
  private final ExpressionChecker expressions;
  private final HeadAggregates aggregates;

  /** Each gets its type from the first column that it goes into. */
  private final Map<String, Expr.@Nullable Field> existentials = new LinkedHashMap<>();

  private RuleChecker(Statement.Clause clause, Schema schema, List<Problem> problems) {
    this.clause = clause;
    this.schema = schema;
    this.problems = problems;
    scope = new RuleScope(problems);
    expressions = new ExpressionChecker(scope, schema, problems);
    aggregates = new HeadAggregates(scope, expressions, problems);
  }

  /** A rule for each alternative that is right, and uses no name that is wrong. */
  static List<Rule> check(Statement.Clause clause, Schema schema, List<Problem> problems) {
    List<List<Expression>> bodies = Alternatives.of(clause.body(), clause.place(), problems);
    List<Rule> rules = new ArrayList<>();
    for (List<Expression> body : bodies) {
      RuleChecker checker = new RuleChecker(clause, schema, problems);
      // Each value of `X in (1, 2)` must get an unknown of its own.
      checker.scope.foldsConstants = clause.existentials().isEmpty() || body.equals(clause.body());
      checker.scope.hasAlternatives = bodies.size() > 1;
      checker.check(body).ifPresent(rules::add);
    }
    return rules;
  }

  private Optional<Rule> check(List<Expression> premises) {
    int before = problems.size();
    Optional<List<Rule.Premise>> body =
        new BodyChecker(scope, expressions, schema, problems).check(premises);
    declareExistentials();
    List<Rule.Head> heads = new ArrayList<>();
    clause.heads().forEach(head -> head(head).ifPresent(heads::add));
    if (problems.size() > before || body.isEmpty() || heads.size() < clause.heads().size()) {
      return Optional.empty();
    }
    Name label = clause.label();
    return Optional.of(
        new Rule(
            new Origin(
                label == null ? "" : schema.author().qualify(label.text()),
                schema.author().peer(),
                clause.place()),
            existentials.values().stream().map(Objects::requireNonNull).toList(),
            Collections.unmodifiableList(heads),
            body.get(),
            List.copyOf(aggregates.found)));
  }

  private void declareExistentials() {
    if (clause.existentials().isEmpty()) {
      return;
    }
    if (clause.label() == null) {
      refuse(
          "a rule with `exists` needs a label",
          clause.existentials().get(0),
          "begin the rule with `[name]`: its unknowns are named after that");
    }
    Set<String> inBody = variablesOf(clause.body());
    Set<String> inHeads = variablesOf(clause.heads());
    for (Expression.Variable variable : clause.existentials()) {
      String name = variable.name();
      if (existentials.containsKey(name)) {
        refuse("`" + name + "` is listed twice", variable, "remove one");
      } else if (inBody.contains(name)) {
        refuse("the unknown `" + name + "` also occurs in the body", variable, "rename one");
      } else if (!inHeads.contains(name)) {
        refuse("the unknown `" + name + "` occurs in no head", variable, "remove it from the list");
      }
      existentials.put(name, null);
      scope.abandon(name);
    }
  }

  private static Set<String> variablesOf(List<? extends Expression> parts) {
    return parts.stream()
        .flatMap(Expression::variables)
        .map(Expression.Variable::name)
        .collect(Collectors.toSet());
  }

  private Optional<Rule.Head> head(Expression.Call atom) {
    Relation relation = schema.resolveHead(atom.name(), problems);
    List<Expression> arguments =
        relation == null ? null : AtomArguments.align(atom, relation, false, problems).orElse(null);
    if (relation == null || arguments == null) {
      atom.variables().forEach(scope::find);
      return Optional.empty();
    }
    List<Expr> values = new ArrayList<>();
    for (int column = 0; column < arguments.size(); column++) {
      Expression argument = arguments.get(column);
      Expr value = value(argument, relation.columns().get(column).type());
      if (value != null
          && Fitting.check(value, relation, column, argument.place(), problems) != null) {
        values.add(value);
      }
    }
    return values.size() < arguments.size()
        ? Optional.empty()
        : Optional.of(new Rule.Head(relation, List.copyOf(values)));
  }

  private @Nullable Expr value(Expression argument, Type type) {
    if (HeadAggregates.isAggregate(argument)) {
      return aggregates.check((Expression.Call) argument, clause);
    }
    if (argument instanceof Expression.Variable variable
        && existentials.containsKey(variable.name())) {
      return existentials.computeIfAbsent(variable.name(), name -> scope.fresh(type));
    }
    argument
        .variables()
        .filter(variable -> existentials.containsKey(variable.name()))
        .forEach(
            variable ->
                refuse(
                    "the unknown `" + variable.name() + "` has no value to compute with",
                    variable,
                    "let it stand alone as an argument"));
    return expressions.check(argument);
  }

  private void refuse(String message, Expression where, String help) {
    problems.add(Problem.of(Problem.Category.UNSAFE, message).at(where.place()).withHelp(help));
  }
}
