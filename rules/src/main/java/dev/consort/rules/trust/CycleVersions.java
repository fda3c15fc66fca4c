package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.Stratifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds to the relations on cycles through keys their other versions, one per {@link Certainty}. */
final class CycleVersions {
  private final Marking marking;
  private final GovernedNodes definitions;
  private final Map<String, List<CycleContest>> contests = new HashMap<>();
  private final List<Bracket> brackets = new ArrayList<>();
  private final Set<String> onDemand = new HashSet<>();

  CycleVersions(Marking marking, GovernedNodes definitions) {
    this.marking = marking;
    this.definitions = definitions;
  }

  /**
   * Adds all the keys of one relation, which come before the relation. Under several, nothing
   * merges.
   */
  List<Governance.Key> addKeys(List<Rivalry> keys, Curation curation, Merging merging) {
    List<CycleContest> added =
        keys.stream()
            .map(key -> new CycleContest(key, curation, merging, marking, definitions))
            .toList();
    contests.put(keys.get(0).relation().node(), added);
    if (added.size() == 1) {
      added.get(0).offerMerges();
    }
    merging.define();
    return added.stream().map(CycleContest::define).toList();
  }

  /**
   * Adds all of a relation's nodes but its certain candidates, which are defined as on no cycle.
   */
  void addRelation(
      Relation relation, String owner, java.util.function.Function<Certainty, List<Term>> rules) {
    for (Certainty certainty : List.of(Certainty.CONCEIVABLE, Certainty.POSSIBLE)) {
      // A rule that fails on a row which may yet lose gives nothing there, and is no error.
      addOnDemand(
          new Node.Distinct(
              marking.candidates(relation.node(), certainty),
              NodeRole.Kind.KEY.in(owner),
              marking.markedTypes(relation),
              rules.apply(certainty).stream().map(Term::withoutFailures).toList()));
    }
    List<CycleContest> keys = contests.getOrDefault(relation.node(), List.of());
    brackets.add(
        new Bracket(
            marking.candidates(relation.node(), Certainty.CONCEIVABLE),
            relation.storedTypes().size(),
            keys.stream().map(CycleContest::dispute).toList(),
            side(relation, keys, Certainty.POSSIBLE),
            side(relation, keys, Certainty.CERTAIN)));
  }

  /**
   * The strata of all the nodes. This project's copy of a published member is on no cycle itself,
   * and has only the versions that something reads.
   */
  List<Stratum> stratify() {
    for (boolean shrank = !onDemand.isEmpty(); shrank; ) {
      Set<String> read =
          definitions.nodes.values().stream()
              .flatMap(node -> node.reads().stream().filter(name -> !name.equals(node.name())))
              .collect(Collectors.toSet());
      shrank =
          definitions
              .nodes
              .keySet()
              .removeIf(name -> onDemand.contains(name) && !read.contains(name));
    }
    return Stratifier.stratify(definitions.nodes.values(), brackets);
  }

  private Bracket.Side side(Relation relation, List<CycleContest> keys, Certainty certainty) {
    String candidates = marking.candidates(relation.node(), certainty);
    List<String> verdicts = new ArrayList<>();
    Term standing = Term.copying(Atom.scan(candidates), relation.storedTypes());
    for (CycleContest key : keys) {
      verdicts.addAll(key.verdicts(certainty));
      standing = key.unbeaten(standing, certainty);
    }
    if (!keys.isEmpty()) {
      String name = Marking.standing(relation.node(), certainty);
      addOnDemand(
          new Node.Distinct(
              name,
              NodeRole.Kind.STANDING.in(relation.node()),
              standing.types(),
              List.of(standing)));
      verdicts.add(name);
    }
    return new Bracket.Side(candidates, verdicts);
  }

  /** Adds a node that stays only if another reads it. */
  void addOnDemand(Node node) {
    definitions.add(node);
    onDemand.add(node.name());
  }
}
