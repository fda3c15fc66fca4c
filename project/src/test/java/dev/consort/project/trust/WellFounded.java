package dev.consort.project.trust;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The well-founded model of a ground program, by its first definition: an atom is true if the body
 * of one of its rules is, and false if it is in the greatest unfounded set. It shares no step with
 * the alternating fixpoint that it checks.
 */
final class WellFounded {
  private record Clause(Object head, List<?> positive, List<?> negative) {}

  private final List<Clause> clauses = new ArrayList<>();
  private final Set<Object> holding = new HashSet<>();
  private Set<Object> notFalse;

  void add(Object head, List<?> positive, List<?> negative) {
    clauses.add(new Clause(head, positive, negative));
  }

  void solve() {
    notFalse = clauses.stream().map(Clause::head).collect(Collectors.toSet());
    for (boolean moved = true; moved; ) {
      moved = notFalse.retainAll(founded());
      for (Clause clause : clauses) {
        moved |=
            holding.containsAll(clause.positive())
                && clause.negative().stream().noneMatch(notFalse::contains)
                && holding.add(clause.head());
      }
    }
  }

  boolean isTrue(Object atom) {
    return holding.contains(atom);
  }

  boolean isFalse(Object atom) {
    return !notFalse.contains(atom);
  }

  private Set<Object> founded() {
    Set<Object> founded = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Clause clause : clauses) {
        grew |=
            founded.containsAll(clause.positive())
                && clause.negative().stream().noneMatch(holding::contains)
                && founded.add(clause.head());
      }
    }
    return founded;
  }
}
