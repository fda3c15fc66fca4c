package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Declares a relation for each equality rule. From there on {@code [one] X = Y :- body} is checked
 * and lowered as {@code [one] one(X, Y) :- body}.
 */
final class EqualityRules {
  private final Set<String> nodes = new TreeSet<>();
  private final Schema schema;

  EqualityRules(List<Author> authors, Schema declared, List<Problem> problems) {
    List<Relation> relations = new ArrayList<>();
    for (Author author : authors) {
      author
          .only(Statement.Clause.class)
          .filter(Statement.Clause::equates)
          .forEach(clause -> relations.add(relationOf(clause, declared.seenBy(author))));
    }
    relations.replaceAll(relation -> unlessIncomparable(relation, problems));
    schema = relations.isEmpty() ? declared : declared.withEqualities(relations, problems);
    relations.stream()
        .map(Relation::node)
        .filter(node -> !schema.broken().contains(node))
        .forEach(nodes::add);
  }

  /** The declared names, with these relations. */
  Schema schema() {
    return schema;
  }

  Set<String> nodes() {
    return nodes;
  }

  /** With no columns if the body has a mistake, which checking the rule reports. */
  private static Relation relationOf(Statement.Clause clause, Schema schema) {
    List<Problem> unreported = new ArrayList<>();
    Expression.Call head = clause.heads().get(0);
    List<Column> columns = List.of();
    for (List<Expression> body : Alternatives.of(clause.body(), clause.place(), unreported)) {
      RuleScope scope = new RuleScope(unreported);
      ExpressionChecker expressions = new ExpressionChecker(scope, schema, unreported);
      if (columns.isEmpty()
          && new BodyChecker(scope, expressions, schema, unreported).check(body).isPresent()) {
        Expr first = expressions.check(head.arguments().get(0).value());
        columns =
            first == null
                ? columns
                : List.of(new Column("first", first.type()), new Column("second", first.type()));
      }
    }
    return new Relation(
        schema.author().qualify(head.name().text()),
        Relation.Kind.RELATION,
        columns,
        List.of(),
        head.name().place());
  }

  private static Relation unlessIncomparable(Relation pairs, List<Problem> problems) {
    if (pairs.columns().stream().allMatch(column -> column.type().hasEquality())) {
      return pairs;
    }
    problems.add(
        Problem.of(
                Problem.Category.TYPE,
                "values of " + pairs.columns().get(0).type() + " cannot be equal")
            .at(pairs.place()));
    return new Relation(pairs.name(), pairs.kind(), List.of(), List.of(), pairs.place());
  }

  /** The pairs are for the equality to give, and for people to read and to decide on. */
  void refuseOtherUses(CheckedProgram program, List<Problem> problems) {
    for (Rule rule : program.rules()) {
      String own = Relation.nodeOf(rule.origin().rule());
      if (nodes.contains(own) && !rule.aggregations().isEmpty()) {
        problems.add(unsupported("an equality cannot have an aggregate", rule.origin().place()));
      }
      Stream.concat(
              rule.premises(Rule.Match.class).map(Rule.Match::relation),
              rule.heads().stream()
                  .map(Rule.Head::relation)
                  .filter(head -> !head.node().equals(own)))
          .filter(this::holdsPairs)
          .distinct()
          .forEach(used -> problems.add(misuse(used, "no rule can use", rule.origin().place())));
    }
    program.facts().stream()
        .filter(fact -> holdsPairs(fact.relation()))
        .forEach(
            fact ->
                problems.add(
                    misuse(fact.relation(), "no fact can add to", fact.place())
                        .withHelp("write `accept` before it")));
    program.policies().keys().stream()
        .map(Policies.Key::relation)
        .filter(this::holdsPairs)
        .forEach(keyed -> problems.add(misuse(keyed, "no key can govern", keyed.place())));
    Stream.concat(program.policies().accepted().stream(), program.policies().rejected().stream())
        .filter(row -> holdsPairs(row.relation()))
        .filter(
            row ->
                row.cells().get(0) instanceof WrittenCell.Value
                    && row.cells().get(1) instanceof WrittenCell.Unknown)
        .forEach(
            row ->
                problems.add(
                    Problem.of(
                            Problem.Category.INPUT, "in a pair, the unknown comes before the value")
                        .at(row.place())));
  }

  private boolean holdsPairs(Relation relation) {
    return nodes.contains(relation.node());
  }

  private static Problem misuse(Relation pairs, String what, Place place) {
    return unsupported(what + " `" + pairs.name() + "`, which lists an equality's pairs", place);
  }

  private static Problem unsupported(String message, Place place) {
    return Problem.of(Problem.Category.UNSUPPORTED, message).at(place);
  }
}
