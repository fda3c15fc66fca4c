package dev.consort.rules.checking;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Assertion;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The statements that passed their checks, ready to be rewritten and lowered.
 *
 * @param equalities the relations that hold the pairs of equality rules, in order
 */
public record CheckedProgram(
    Schema schema,
    List<Rule> rules,
    List<WrittenRow> facts,
    List<Assertion> assertions,
    Policies policies,
    Set<String> equalities) {

  /** Checks every statement. One that fails is left out, and adds to {@code problems}. */
  public static CheckedProgram check(
      List<Author> authors, String self, Schema declared, List<Problem> problems) {
    EqualityRules equalities = new EqualityRules(authors, declared, problems);
    Schema schema = equalities.schema();
    Policies policies = PolicyChecker.check(authors, self, schema, problems);
    CheckedProgram program =
        new CheckedProgram(
            schema,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            policies,
            equalities.nodes());
    authors.forEach(author -> program.add(schema.seenBy(author), problems));
    program.assertions.sort(Comparator.comparing(Assertion::node));
    if (!program.equalities.isEmpty()) {
      equalities.refuseOtherUses(program, problems);
    }
    return program;
  }

  private void add(Schema schema, List<Problem> problems) {
    Map<String, Name> labels = new HashMap<>();
    for (Statement statement : schema.author().statements()) {
      if (statement instanceof Statement.Assertion assertion) {
        Name name = assertion.relation();
        if (schema.resolve(name, problems) != null) {
          assertions.add(new Assertion(name.key(), name.place(), Problem.Code.GENERAL));
        }
      } else if (statement instanceof Statement.Clause clause && isFact(clause)) {
        for (Expression.Call head : clause.heads()) {
          Relation relation = schema.resolveHead(head.name(), problems);
          if (relation != null) {
            WrittenCells.of(head, relation, false, problems)
                .ifPresent(
                    cells ->
                        facts.add(
                            schema
                                .author()
                                .qualify(new WrittenRow(relation, cells, head.place()))));
          }
        }
      } else if (statement instanceof Statement.Clause clause) {
        Name label = clause.label();
        Name taken = label == null ? null : labels.putIfAbsent(label.key(), label);
        if (label != null && taken != null) {
          problems.add(Schema.twice("the label `" + label + "` is used twice", label, taken));
        }
        rules.addAll(RuleChecker.check(clause, schema, problems));
      }
    }
  }

  /** Heads that compute something, or have a label, are a rule with an empty body. */
  private static boolean isFact(Statement.Clause clause) {
    if (clause.label() != null || !clause.existentials().isEmpty() || !clause.body().isEmpty()) {
      return false;
    }
    for (Expression.Call head : clause.heads()) {
      for (Expression.Argument argument : head.arguments()) {
        if (!WrittenCells.isWritten(argument.value())) {
          return false;
        }
      }
    }
    return true;
  }
}
