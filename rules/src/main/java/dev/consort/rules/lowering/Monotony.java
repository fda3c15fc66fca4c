package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Program;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Refuses a recursion with {@code min} or {@code max} in which a worse value could lead to a row
 * that a better one does not. Only without such rules is it right to keep the best values alone.
 *
 * <pre>
 * far(Y, min(D + W)) :- far(X, D), edge(X, Y, W), D &lt; 100.     a lesser D loses nothing
 * far(Y, min(D + W)) :- far(X, D), edge(X, Y, W), D &gt; 100.     refused
 * </pre>
 */
public final class Monotony {
  private final List<Node.Distinct> members;
  private final Map<ColumnPosition, Trend> trends = new HashMap<>();

  private Monotony(Stratum.Fixpoint fixpoint) {
    members = fixpoint.nodes();
  }

  /** Throws if there is such a recursion. What policies add to its rules counts too. */
  public static void check(Program program) {
    List<Problem> problems = new ArrayList<>();
    for (Stratum stratum : program.strata()) {
      if (stratum instanceof Stratum.Fixpoint fixpoint && stratum.keepsBest()) {
        problems.addAll(new Monotony(fixpoint).problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }

  /** Throws if a key or an acceptance would choose among rows that such a recursion chooses. */
  public static void refusePolicies(Program program, Policies policies) {
    for (Stratum stratum : program.strata()) {
      for (Node best : stratum.nodes().stream().filter(Node::keepsBest).toList()) {
        for (Policies.Key key : policies.keys()) {
          if (stratum.names().contains(key.relation().node())) {
            throw unsupported("`" + key.relation().name() + "` cannot have a key", best)
                .at(key.relation().place())
                .withHelp("copy it into a relation outside the recursion, and give that the key")
                .exception();
          }
        }
        for (WrittenRow row : policies.accepted()) {
          if (row.relation().node().equals(best.name())) {
            throw unsupported("no row of `" + row.relation().name() + "` can be accepted", best)
                .at(row.place())
                .withHelp("write it as a fact, which stays until a better row is derived")
                .exception();
          }
        }
      }
    }
  }

  private static Problem unsupported(String what, Node best) {
    return Problem.of(
        Problem.Category.UNSUPPORTED, what + ": it is in the recursion of " + described(best));
  }

  private static String described(Node best) {
    SortKey order = Objects.requireNonNull(((Node.Distinct) best).best());
    return "the `%s` in `%s`".formatted(order.descending() ? "max" : "min", best.owner());
  }

  private List<Problem> problems() {
    followValues();
    Node best = members.stream().filter(Node::keepsBest).findFirst().orElseThrow();
    List<Problem> problems = new ArrayList<>();
    for (Node.Distinct member : members) {
      for (Term term : member.input()) {
        fault(member, term)
            .map(fault -> fault.at(term.origin().place()))
            .map(fault -> fault.withNote("only the best values are kept, by " + described(best)))
            .filter(fault -> !problems.contains(fault))
            .ifPresent(problems::add);
      }
    }
    return problems;
  }

  /** Other members of the recursion may carry the values, in any of their columns. */
  private void followValues() {
    for (boolean moved = true; moved; ) {
      moved = false;
      for (Node.Distinct member : members) {
        SortKey order = member.best();
        for (int column = 0; column < member.types().size(); column++) {
          Trend trend = Trend.FIXED;
          if (order == null) {
            for (Term term : member.input()) {
              trend = trend.with(trend(term.head().get(column), term));
            }
          } else if (order.column() == column) {
            trend = order.descending() ? Trend.RISES : Trend.FALLS;
          }
          ColumnPosition position = new ColumnPosition(member.name(), column);
          trend = trend.with(trends.getOrDefault(position, Trend.FIXED));
          moved |= trends.put(position, trend) != trend;
        }
      }
    }
  }

  private Optional<Problem> fault(Node.Distinct member, Term term) {
    boolean looksUp =
        term.atoms().stream()
            .flatMap(atom -> atom.expressions().stream())
            .anyMatch(operand -> trend(operand, term) != Trend.FIXED);
    if (looksUp) {
      return refusal(
          "a negation, a rejection, a split or a range here depends on a value that may yet improve",
          "apply it in a relation outside the recursion, or write `_` for the value");
    }
    if (term.conditions().stream()
        .anyMatch(condition -> Trend.RISES.with(trend(condition, term)) != Trend.RISES)) {
      return refusal(
          "a condition or a join here could hold for a worse value, and fail for a better one",
          "only bound the value, from above under `min` or from below under `max`");
    }
    for (int column = 0; member.keepsBest() && column < member.types().size(); column++) {
      Trend wanted = trends.getOrDefault(new ColumnPosition(member.name(), column), Trend.FIXED);
      if (wanted.with(trend(term.head().get(column), term)) != wanted) {
        return wanted == Trend.FIXED
            ? refusal(
                "this rule groups by a value that may yet improve",
                "use the value only inside `min` or `max`, and join with the result in another rule")
            : refusal(
                "this rule could make a worse result of a better value",
                "add to the value, take its `least` or `greatest`, or multiply it by a factor that a premise such as `W >= 0` bounds");
      }
    }
    return Optional.empty();
  }

  private Trend trend(Expr value, Term term) {
    return Trend.of(
        value,
        field ->
            term.atoms().get(field.atom()) instanceof Atom.Scan scan
                ? trends.getOrDefault(
                    new ColumnPosition(scan.table().node(), field.column()), Trend.FIXED)
                : Trend.FIXED,
        term.conditions());
  }

  private static Optional<Problem> refusal(String message, String help) {
    return Optional.of(Problem.of(Problem.Category.CYCLE, message).withHelp(help));
  }
}
