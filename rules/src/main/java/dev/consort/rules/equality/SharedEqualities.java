package dev.consort.rules.equality;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Peers derive a shared relation themselves, so the equalities that change it go with it. */
final class SharedEqualities {
  private final EqualityNodes program;
  private final Map<String, Boolean> asRows = new TreeMap<>();

  private SharedEqualities(EqualityNodes program, Network network) {
    this.program = program;
    network.shares().forEach(share -> asRows.put(share.relation(), share.asRows()));
  }

  /** The network, with those equalities among its shares. It throws if one reads what is not. */
  static Network add(Network network, List<EqualitySet> sets, EqualityNodes program) {
    SharedEqualities shared = new SharedEqualities(program, network);
    List<Network.Share> shares = new ArrayList<>(network.shares());
    for (EqualitySet set : sets) {
      Optional<String> changed = set.author().isEmpty() ? shared.changedBy(set) : Optional.empty();
      if (changed.isPresent()) {
        for (String rule : set.rules()) {
          shared.requireSharedPremises(program.relation(rule), program.relation(changed.get()));
          shares.add(new Network.Share(rule, false));
        }
      }
    }
    return new Network(network.peers(), shares);
  }

  /** Throws if rows that are shared as such could be merged by their own publication. */
  static void refuseFeedback(Network network, String self, EqualityNodes program) {
    Map<String, String> published = new HashMap<>();
    network.shares().stream()
        .filter(Network.Share::asRows)
        .forEach(share -> published.put(self + "." + share.relation(), share.relation()));
    published.forEach(
        (publication, own) -> {
          Set<String> behind =
              EqualityNodes.reached(
                  List.of(own),
                  node ->
                      published.containsKey(node)
                          ? List.of(published.get(node))
                          : program.node(node).reads());
          if (behind.contains(publication)) {
            Relation relation = program.relation(own);
            throw Problem.of(
                    Problem.Category.UNSAFE,
                    "`%s` depends on its own publication through an equality, so its rows cannot be shared"
                        .formatted(relation.name()))
                .at(relation.place())
                .withHelp("write `share " + relation.name() + ".`")
                .exception();
          }
        });
  }

  private Optional<String> changedBy(EqualitySet set) {
    return program.downstream(set.entryNodes(), node -> asRows.getOrDefault(node, false)).stream()
        .filter(node -> !asRows.getOrDefault(node, true))
        .findFirst();
  }

  private void requireSharedPremises(Relation rule, Relation changed) {
    for (String read : program.node(rule.node()).reads()) {
      Relation premise = program.relation(program.node(read).owner());
      if (Relation.peerOf(premise.node()).isEmpty() && !asRows.containsKey(premise.node())) {
        throw Problem.of(
                Problem.Category.UNSAFE,
                "the equality `%s` changes the shared relation `%s`, and reads `%s`, which is not shared"
                    .formatted(rule.name(), changed.name(), premise.name()))
            .at(rule.place())
            .withHelp(
                "share `%s` too, or write `share rows %s.` to publish only the result"
                    .formatted(premise.name(), changed.name()))
            .exception();
      }
    }
  }
}
