package dev.consort.rules.equality;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A term that joins two rows of one table, asks the same of both, and so gives each pair both ways
 * round. All expressions are over atom 0.
 *
 * @param keys the conditions that equate something of one row with the same of the other
 * @param filters what each row must meet
 * @param hasOtherTests whether it compares the rows in another way as well
 */
record SelfJoin(List<Expr.Call> keys, List<Expr> filters, boolean hasOtherTests) {
  static Optional<SelfJoin> of(Term rule) {
    List<Expr> head = rule.head();
    if (rule.atoms().size() != 2
        || !rule.atoms().get(0).equals(rule.atoms().get(1))
        || !mirrored(head.get(0)).equals(head.get(1))
        || !mirrored(head.get(2)).equals(head.get(3))) {
      return Optional.empty();
    }
    List<Expr.Call> keys = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr condition : rule.conditions()) {
      if (condition instanceof Expr.Call call && isKey(call)) {
        keys.add(call);
      } else {
        rest.add(condition);
      }
    }
    // What is asked of a column that the rows share is asked of both.
    Set<Expr> shared =
        keys.stream().flatMap(key -> key.arguments().stream()).collect(Collectors.toSet());
    UnaryOperator<Expr> plain =
        test -> test.substitute(field -> shared.contains(field) ? ofAtom(0, field) : field);
    Set<Expr> tests = rest.stream().map(plain).collect(Collectors.toCollection(LinkedHashSet::new));
    if (!rest.stream().map(SelfJoin::mirrored).map(plain).allMatch(tests::contains)) {
      return Optional.empty();
    }
    List<Expr> filters = tests.stream().filter(test -> readsOnly(0, test)).toList();
    boolean hasOtherTests =
        tests.stream()
            .anyMatch(
                test -> !filters.contains(test) && !filters.contains(plain.apply(mirrored(test))));
    return Optional.of(new SelfJoin(keys, filters, hasOtherTests));
  }

  private static boolean isKey(Expr.Call call) {
    List<Expr> sides = call.arguments();
    return (call.function() == Function.EQUAL || call.function() == Function.SAME)
        && mirrored(sides.get(0)).equals(sides.get(1))
        && (readsOnly(0, sides.get(0)) || readsOnly(1, sides.get(0)));
  }

  static boolean readsOnly(int atom, Expr expression) {
    return expression.fields().allMatch(field -> field.atom() == atom);
  }

  /** The same expression, with all its fields read from one atom. */
  static Expr ofAtom(int atom, Expr expression) {
    return expression.substitute(field -> new Expr.Field(atom, field.column(), field.type()));
  }

  private static Expr mirrored(Expr expression) {
    return expression.substitute(
        field -> new Expr.Field(1 - field.atom(), field.column(), field.type()));
  }
}
