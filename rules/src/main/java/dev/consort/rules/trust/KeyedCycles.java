package dev.consort.rules.trust;

import dev.consort.algebra.Stratum;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The cycles of rules, as they are written, that pass through a key.
 *
 * <p>Peers read this project's relation as it was published, so in a cycle of peers it is the
 * published {@code carol.r} that lies on the cycle. Her own {@code r} counts as a member too, or
 * else she would settle alone what all the others find undecided.
 */
final class KeyedCycles {
  /** Per node, the first member of each of its cycles. */
  private final Map<String, Set<String>> cycles = new HashMap<>();

  KeyedCycles(Program program, Policies policies) {
    Set<String> keyed = policies.keyed();
    Map<String, String> byPublishedName = new HashMap<>();
    for (Relation relation : program.relations()) {
      if (relation.kind() == Relation.Kind.RELATION
          && policies.authorOf(relation.node()).isEmpty()) {
        byPublishedName.put(policies.self() + "." + relation.node(), relation.node());
      }
    }
    for (Stratum stratum : program.strata()) {
      List<String> members = stratum.names();
      if (stratum instanceof Stratum.Fixpoint && !Collections.disjoint(members, keyed)) {
        members.stream()
            .flatMap(member -> Stream.of(member, byPublishedName.getOrDefault(member, member)))
            .forEach(
                node ->
                    cycles.computeIfAbsent(node, unused -> new HashSet<>()).add(members.get(0)));
      }
    }
  }

  boolean contains(String node) {
    return cycles.containsKey(node);
  }

  boolean areTogether(String one, String other) {
    return !Collections.disjoint(of(one), of(other));
  }

  /** Puts a filtered part of a member in that member's cycles. */
  void addPart(String part, String member) {
    cycles.put(part, of(member));
  }

  private Set<String> of(String node) {
    return cycles.getOrDefault(node, Set.of());
  }
}
