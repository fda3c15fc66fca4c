package dev.consort.project.trust;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The well-founded model of a ground program, by its first definition: an atom is true if the body
 * of one of its rules is, and false if it is in the greatest unfounded set. It shares no step with
 * the alternating fixpoint that it checks.
 */
final class WellFounded {
  private record Clause(int head, List<Integer> positive, List<Integer> negative) {}

  private final Map<Object, Integer> numbers = new HashMap<>();

  private final List<Clause> clauses = new ArrayList<>();
  private final Set<Integer> holding = new HashSet<>();
  private Set<Integer> notFalse;

  void add(Object head, List<?> positive, List<?> negative) {
    clauses.add(
        new Clause(
            number(head),
            positive.stream().map(this::number).toList(),
            negative.stream().map(this::number).toList()));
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
    return holding.contains(number(atom));
  }

  boolean isFalse(Object atom) {
    return !notFalse.contains(number(atom));
  }

  private int number(Object atom) {
    return numbers.computeIfAbsent(atom, unused -> numbers.size());
  }

  private Set<Integer> founded() {
    Set<Integer> founded = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Clause clause : clauses) {
        grew |=
            !founded.contains(clause.head())
                && founded.containsAll(clause.positive())
                && clause.negative().stream().noneMatch(holding::contains)
                && founded.add(clause.head());
      }
    }
    return founded;
  }
}
