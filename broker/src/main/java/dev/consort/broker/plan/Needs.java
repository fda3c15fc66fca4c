package dev.consort.broker.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a message must hold for an expression to yield anything: every guard, where a guard is met
 * by any one of its requirements. To leave a guard out is always safe.
 */
record Needs(List<List<Requirement>> guards) {
  static final Needs NOTHING = new Needs(List.of());

  /** No message will do, since a guard without requirements is never met. */
  static final Needs IMPOSSIBLE = anyOf(List.of());

  private static final int MOST_GUARDS = 12;

  static Needs anyOf(List<Requirement> requirements) {
    return new Needs(List.of(requirements));
  }

  int requirements() {
    int count = 0;
    for (List<Requirement> guard : guards) {
      count += guard.size();
    }
    return count;
  }

  Needs and(Needs other) {
    List<List<Requirement>> kept = new ArrayList<>();
    for (List<Requirement> guard : Stream.concat(guards.stream(), other.guards.stream()).toList()) {
      if (kept.stream().noneMatch(earlier -> implies(earlier, guard))) {
        kept.removeIf(earlier -> implies(guard, earlier));
        kept.add(guard);
      }
    }
    kept.sort(Comparator.comparingInt(Needs::weakness));
    return new Needs(List.copyOf(kept.subList(0, Math.min(kept.size(), MOST_GUARDS))));
  }

  /** What is needed for any of the alternatives: the strongest guard of each, as one. */
  static Needs either(List<Needs> alternatives) {
    List<Needs> possible = alternatives.stream().filter(n -> !n.equals(IMPOSSIBLE)).toList();
    if (possible.size() == 1) {
      return possible.get(0);
    }
    Set<Requirement> union = new LinkedHashSet<>();
    for (Needs needs : possible) {
      if (needs.guards.isEmpty()) {
        return NOTHING;
      }
      union.addAll(needs.guards.get(0));
    }
    return anyOf(List.copyOf(union));
  }

  /** The guards that only listed nodes inside a binding can meet. */
  List<List<Requirement>> listedInside(Binding binding) {
    return guards.stream()
        .filter(guard -> !guard.isEmpty())
        .filter(
            guard ->
                guard.stream()
                    .allMatch(
                        r -> r.listsNodes() && r.origin() != null && r.origin().isInside(binding)))
        .toList();
  }

  private static boolean implies(List<Requirement> guard, List<Requirement> other) {
    if (guard.isEmpty() || guard.equals(other)) {
      return true;
    }
    return other.size() == 1
        && other.get(0).constant() < 0
        && guard.stream().allMatch(r -> r.probe().path().startsWith(other.get(0).probe().path()));
  }

  private static int weakness(List<Requirement> guard) {
    return guard.stream()
        .mapToInt(r -> r.equalsConstant() ? 0 : r.constant() < 0 ? 2 : 1)
        .max()
        .orElse(-1);
  }
}
