package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each node's derivations can rest on, and so which of that must be carried beside its rows. A
 * ground needs a mark only where a policy downstream asks about it, and only where some derivations
 * rest on it and others do not.
 */
final class Reliance {
  private final Policies policies;
  private final List<Bar> bars;
  private final Set<String> viewNodes;
  private final Set<String> withAccepts;
  private final Set<Ground> asked = new TreeSet<>();
  private final Map<String, Set<Ground>> possible = new HashMap<>();
  private final Map<String, Set<Ground>> certain = new HashMap<>();
  private final Map<String, Set<Ground>> marked = new HashMap<>();

  /** A view rests on all that it is written to read, whatever has been filtered from that since. */
  private final @Nullable Reliance asWritten;

  Reliance(
      List<Stratum> strata,
      Set<String> viewNodes,
      Policies policies,
      List<Bar> bars,
      @Nullable Reliance asWritten) {
    this.policies = policies;
    this.bars = bars;
    this.viewNodes = viewNodes;
    this.withAccepts = policies.withAccepts();
    this.asWritten = asWritten;
    bars.forEach(bar -> asked.add(bar.ground()));
    policies
        .shunned()
        .values()
        .forEach(peers -> peers.forEach(peer -> asked.add(Ground.peer(peer))));
    if (!policies.keys().isEmpty()) {
      strata.forEach(stratum -> stratum.names().forEach(name -> asked.add(writerOf(name))));
      policies.providers().values().forEach(peer -> asked.add(Ground.peer(peer)));
    }
    strata.forEach(this::analyse);
    for (int index = strata.size() - 1; index >= 0; index--) {
      mark(strata.get(index));
    }
  }

  /** The grounds that have a column each, in this order, after a node's own. */
  List<Ground> marks(String node) {
    return List.copyOf(marked.getOrDefault(node, Set.of()));
  }

  List<Ground> possiblePeers(String node) {
    return possible(node).stream().filter(Ground::isPeer).toList();
  }

  /** Whether every derivation of every row rests on this. */
  boolean isCertain(String node, Ground ground) {
    return certain.getOrDefault(node, Set.of()).contains(ground);
  }

  Ground writerOf(String node) {
    return Ground.peer(policies.peerOf(node));
  }

  /** Whether writing a node's term is enough to rest on this. */
  private boolean isWrittenOn(String node, Term term, Ground ground) {
    String label = term.origin().rule();
    return ground.equals(writerOf(node))
        || (!label.isEmpty() && ground.equals(Ground.rule(policies.peerOf(node), label)));
  }

  Set<Ground> possible(String node) {
    return possible.getOrDefault(node, Set.of());
  }

  /** What is possible grows from nothing, and what is certain shrinks from everything. */
  private void analyse(Stratum stratum) {
    if (stratum.nodes().get(0).role().kind() == NodeRole.Kind.CLASSES) {
      // They only pick among the rows that a derivation rests on.
      return;
    }
    stratum.names().forEach(name -> certain.put(name, asked));
    boolean moved = true;
    while (moved) {
      moved = false;
      for (Node node : stratum.nodes()) {
        Set<Ground> may = select(ground -> mayRest(node, ground));
        Set<Ground> must = select(ground -> mustRest(node, ground));
        moved |= !may.equals(possible.put(node.name(), may));
        moved |= !must.equals(certain.put(node.name(), must));
      }
    }
  }

  private boolean mayRest(Node node, Ground ground) {
    if (ground.equals(writerOf(node.name()))) {
      return true;
    }
    if (node instanceof Node.Source) {
      return ground.equals(Ground.peer(policies.providers().getOrDefault(node.name(), "")));
    }
    if (viewNodes.contains(node.name())) {
      return asWritten != null
          ? asWritten.possible(node.name()).contains(ground)
          : node.reads().stream().anyMatch(read -> possible(read).contains(ground));
    }
    return node.input().stream()
        .anyMatch(
            term ->
                isWrittenOn(node.name(), term, ground)
                    || scanned(term).anyMatch(read -> possible(read).contains(ground)));
  }

  private boolean mustRest(Node node, Ground ground) {
    if (withAccepts.contains(node.name()) && !ground.equals(writerOf(node.name()))) {
      return false;
    }
    if (node instanceof Node.Source
        || node instanceof Node.Grouped
        || node.keepsBest()
        || viewNodes.contains(node.name())) {
      return mayRest(node, ground);
    }
    return node.input().stream().allMatch(term -> isSettled(node.name(), term, ground));
  }

  /** Passes each node's questions on to what it reads, until a cycle has nothing new to ask. */
  private void mark(Stratum stratum) {
    for (Policies.Key key : policies.keys()) {
      if (stratum.names().contains(key.relation().node())) {
        require(key.relation().node(), possiblePeers(key.relation().node()));
      }
    }
    boolean grew = true;
    while (grew) {
      grew = false;
      for (Node node : stratum.nodes()) {
        Set<Ground> questions = new TreeSet<>(marks(node.name()));
        bars.stream()
            .filter(each -> each.node().equals(node.name()))
            .forEach(each -> questions.add(each.ground()));
        for (Term term : viewNodes.contains(node.name()) ? List.<Term>of() : node.input()) {
          List<Ground> open =
              questions.stream().filter(ground -> !isSettled(node.name(), term, ground)).toList();
          for (String read : scanned(term).toList()) {
            grew |= require(read, open);
          }
        }
      }
    }
  }

  /** Whether all of a term's derivations rest on this. */
  boolean isSettled(String node, Term term, Ground ground) {
    return isWrittenOn(node, term, ground)
        || scanned(term).anyMatch(read -> isCertain(read, ground));
  }

  private boolean require(String node, List<Ground> questions) {
    List<Ground> varying =
        questions.stream()
            .filter(ground -> possible(node).contains(ground) && !isCertain(node, ground))
            .toList();
    return marked.computeIfAbsent(node, unused -> new TreeSet<>()).addAll(varying);
  }

  private Set<Ground> select(Predicate<Ground> wanted) {
    return asked.stream().filter(wanted).collect(Collectors.toCollection(TreeSet::new));
  }

  /** Negated atoms add nothing. */
  static Stream<String> scanned(Term term) {
    return term.reads().filter(Atom.Scan.class::isInstance).map(read -> read.table().node());
  }
}
