package dev.consort.planner.equivalence;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.SourceFeed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds, for the nodes of an edited program, the stored nodes that they continue. A relation
 * continues the one of its name. Otherwise a node continues one that is defined alike, and failing
 * that a hidden node continues the most similar of its relation's.
 */
final class Pairing {
  private static final String ANONYMOUS = "#";
  private static final String UNPAIRED = "#new";

  private final Program stored;
  private final Program edited;
  private final Map<String, Node> storedNodes;
  private final Map<String, Node> editedNodes;
  private final Map<String, String> partners = new LinkedHashMap<>();
  private final Map<String, Node> unclaimed;
  private final Set<String> settledByName = new HashSet<>();
  private final Map<Form, List<String>> storedByForm = new HashMap<>();
  private final Shapes shapes = new Shapes();

  /** A definition without its name. */
  private record Form(boolean isHidden, Node kind, Sum input) {}

  Pairing(Program stored, Program edited) {
    this.stored = stored;
    this.edited = edited;
    this.storedNodes = stored.nodes();
    this.editedNodes = edited.nodes();
    this.unclaimed = new LinkedHashMap<>(storedNodes);
  }

  Map<String, String> storedByEdited() {
    Collection<Node> nodes = editedNodes.values();
    for (Node node : nodes) {
      if (unclaimed.containsKey(node.name()) && (!node.isHidden() || node instanceof Node.Source)) {
        claim(node.name(), node.name());
        settledByName.add(node.name());
      }
    }
    unpaired(nodes).forEach(this::pairUntouched);
    if (unclaimed.isEmpty() || partners.size() == nodes.size()) {
      return partners;
    }
    for (Stratum stratum : stored.strata()) {
      for (Node node : stratum.nodes()) {
        if (unclaimed.containsKey(node.name()) && !(node instanceof Node.Source)) {
          storedByForm
              .computeIfAbsent(form(node, stratum, name -> name), form -> new ArrayList<>())
              .add(node.name());
        }
      }
    }
    for (boolean settlesForLess : List.of(false, true)) {
      for (Stratum stratum : edited.strata()) {
        for (Node node : unpaired(stratum.nodes())) {
          alike(node, stratum)
              .or(() -> settlesForLess ? similar(node) : Optional.empty())
              .ifPresent(old -> claim(node.name(), old));
        }
      }
    }
    unpaired(nodes).forEach(this::pairFacts);
    return partners;
  }

  private List<Node> unpaired(Collection<? extends Node> nodes) {
    return nodes.stream()
        .filter(node -> !partners.containsKey(node.name()))
        .map(Node.class::cast)
        .toList();
  }

  private void claim(String now, String old) {
    partners.put(now, old);
    unclaimed.remove(old);
  }

  private void pairUntouched(Node node) {
    Node old = unclaimed.get(node.name());
    if (old != null
        && old.meaning().equals(node.meaning())
        && node.reads().stream().allMatch(read -> read.equals(partners.get(read)))) {
      claim(node.name(), old.name());
    }
  }

  private void pairFacts(Node node) {
    if (isFacts(node.name())) {
      unclaimedParts(node)
          .filter(old -> old.role().kind() == node.role().kind())
          .findFirst()
          .ifPresent(old -> claim(node.name(), old.name()));
    }
  }

  private Optional<String> alike(Node node, Stratum stratum) {
    if (node instanceof Node.Source) {
      return files(edited, node.name())
          .flatMap(
              files ->
                  unclaimed.keySet().stream()
                      .filter(old -> files(stored, old).equals(Optional.of(files)))
                      .findFirst());
    }
    Form form = form(node, stratum, name -> partners.getOrDefault(name, name + UNPAIRED));
    return storedByForm.getOrDefault(form, List.of()).stream()
        .filter(unclaimed::containsKey)
        .filter(old -> old.equals(node.name()) || !staysInItsCycle(old))
        .min(Comparator.comparing(old -> !old.equals(node.name())));
  }

  /**
   * The verdicts of two keys can be defined alike but for their cycles, which a form leaves out.
   */
  private boolean staysInItsCycle(String old) {
    Node now = editedNodes.get(old);
    return now != null
        && now.role().settlesKeys()
        && now.meaning().equals(Objects.requireNonNull(storedNodes.get(old)).meaning());
  }

  /** All that decides which rows a source reads from files. */
  private static Optional<List<?>> files(Program program, String node) {
    return program.feeds().get(node) instanceof SourceFeed.External feed
            && feed.kind() == SourceFeed.Kind.FILES
        ? program
            .relation(node)
            .map(
                source ->
                    List.of(
                        source.columns(),
                        source.storedTypes(),
                        feed.location(),
                        feed.selectors(),
                        feed.options().stream()
                            .map(option -> List.of(option.name(), option.value()))
                            .toList()))
        : Optional.empty();
  }

  private Optional<String> similar(Node node) {
    if (!node.isHidden() || node instanceof Node.Source) {
      return Optional.empty();
    }
    if (unclaimed.containsKey(node.name())) {
      return Optional.of(node.name());
    }
    return unclaimedParts(node)
        .filter(old -> !Collections.disjoint(old.reads(), node.reads()))
        .max(
            Comparator.comparingLong(
                old -> parts(old).filter(parts(node).toList()::contains).count()))
        .map(Node::name);
  }

  private static Stream<Object> parts(Node node) {
    return node.input().stream()
        .flatMap(term -> Stream.concat(term.atoms().stream(), term.conditions().stream()));
  }

  /** A node's facts and the other members of its recursion can only be paired after it is. */
  private Form form(Node node, Stratum stratum, UnaryOperator<String> storedName) {
    List<String> own = stratum.names();
    Node renamed =
        Renaming.renamed(
            node,
            name ->
                !settledByName.contains(name) && (own.contains(name) || isFacts(name))
                    ? ANONYMOUS
                    : storedName.apply(name));
    return new Form(node.isHidden(), renamed.function(), shapes.sum(renamed.input()));
  }

  private boolean isFacts(String node) {
    return stored.feeds().get(node) instanceof SourceFeed.Written
        || edited.feeds().get(node) instanceof SourceFeed.Written;
  }

  /** The hidden nodes of the same class and types that this node's relation had. */
  private Stream<Node> unclaimedParts(Node node) {
    String owner = partners.getOrDefault(node.owner(), node.owner());
    return unclaimed.values().stream()
        .filter(old -> old.isHidden() && old.owner().equals(owner))
        .filter(old -> old.getClass() == node.getClass() && old.types().equals(node.types()));
  }
}
