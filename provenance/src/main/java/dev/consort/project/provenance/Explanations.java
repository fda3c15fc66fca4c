package dev.consort.project.provenance;

import dev.consort.algebra.Origin;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.Unknown;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the rows of a {@link Walk} into an {@link Explanation}. */
final class Explanations {
  /** Each of these costs a query. */
  private static final int MOST_KEYED_ROWS = 50;

  private final Reader reader;
  private final Roles roles;
  private final Function<Vertex, List<Vertex.Way>> ways;
  private final Function<Vertex, List<Vertex>> sameRow;
  private final Map<List<Vertex>, Integer> positions = new HashMap<>();
  private final List<List<Vertex>> rows = new ArrayList<>();
  private int keyedRows;

  private Explanations(
      Reader reader,
      Function<Vertex, List<Vertex.Way>> ways,
      Function<Vertex, List<Vertex>> sameRow) {
    this.reader = reader;
    this.roles = reader.roles;
    this.ways = ways;
    this.sameRow = sameRow;
  }

  /**
   * A row stays apart from itself under other marks, since a policy may bar one of the two trees.
   */
  static Explanation proof(Reader reader, ShortestProof proof, List<Vertex> roots, boolean isCut) {
    return new Explanations(reader, vertex -> List.of(proof.way(vertex)), List::of)
        .from(roots, isCut);
  }

  /** Each row once, with the derivations of all its markings. */
  static Explanation graph(Reader reader, Walk walk, List<Vertex> roots, boolean isCut) {
    Roles roles = reader.roles;
    Map<Fact, List<Vertex>> byFact =
        walk.vertices().stream()
            .filter(vertex -> roles.holdsRows(vertex.node))
            .collect(Collectors.groupingBy(vertex -> roles.fact(vertex.node, vertex.row)));
    return new Explanations(
            reader,
            vertex -> vertex.ways,
            vertex -> byFact.getOrDefault(roles.fact(vertex.node, vertex.row), List.of()))
        .from(roots, isCut);
  }

  private Explanation from(List<Vertex> roots, boolean isCut) {
    roots.forEach(this::position);
    List<Explanation.Entry> entries = new ArrayList<>();
    while (entries.size() < rows.size()) {
      entries.add(entry(rows.get(entries.size())));
    }
    return new Explanation(
        roots.size(), entries, isCut || entries.stream().anyMatch(Explanation.Entry::isCut));
  }

  private int position(Vertex vertex) {
    return positions.computeIfAbsent(
        sameRow.apply(vertex),
        row -> {
          rows.add(row);
          return rows.size() - 1;
        });
  }

  private Explanation.Entry entry(List<Vertex> markings) {
    record Sorted(Unfolding unfolding, List<Fact> premises) {}
    Vertex row = markings.get(0);
    List<Unfolding> all =
        markings.stream().flatMap(vertex -> Unfolding.of(vertex, roles, ways).stream()).toList();
    List<Explanation.Derivation> derivations =
        all.stream()
            .filter(each -> !each.isUnread())
            .map(each -> new Sorted(each, each.premises.stream().map(this::fact).sorted().toList()))
            .sorted(
                Comparator.comparing((Sorted each) -> each.unfolding().origin.place())
                    .thenComparing(each -> each.premises().toArray(Fact[]::new), Arrays::compare)
                    .thenComparing(each -> each.unfolding().absent.toString()))
            .map(each -> derivation(row, each.unfolding()))
            .distinct()
            .toList();
    return new Explanation.Entry(
        fact(row), derivations, all.stream().anyMatch(each -> each.isCut), rivals(row));
  }

  private Explanation.Derivation derivation(Vertex row, Unfolding unfolding) {
    Relation relation = roles.relation(row.node);
    if (unfolding.leaf != null) {
      return given(unfolding.leaf, relation);
    }
    Origin origin =
        unfolding.isMerge
            ? new Origin("", "", new Merges(reader).place(relation))
            : unfolding.origin;
    Explanation.Kind ordinary =
        relation.kind() == Relation.Kind.VIEW ? Explanation.Kind.VIEW : Explanation.Kind.RULE;
    List<String> notes = new ArrayList<>(unfolding.operations);
    notes.addAll(unknownsMade(row, unfolding));
    return new Explanation.Derivation(
        unfolding.isMerge ? Explanation.Kind.MERGE : ordinary,
        origin.rule(),
        origin.place().isKnown() ? origin.place() : relation.place(),
        List.of(origin.peer().isEmpty() ? roles.owner(relation) : origin.peer()),
        1,
        unfolding.premises.stream()
            .sorted(Comparator.comparing(this::fact))
            .map(this::position)
            .distinct()
            .toList(),
        List.copyOf(unfolding.absent),
        notes,
        null);
  }

  private Explanation.Derivation given(Vertex leaf, Relation relation) {
    Explanation.Kind kind = roles.leafKind(leaf.node);
    List<String> peers = List.of(roles.owner(relation));
    Place place;
    RecordedDecision decision = null;
    if (kind == Explanation.Kind.SOURCE) {
      peers = roles.peers(relation);
      place =
          roles.program.feed(relation) instanceof SourceFeed.External feed
              ? Place.of(feed.location())
              : Place.NOWHERE;
    } else if (kind == Explanation.Kind.FACT) {
      place = reader.places().ofFact(relation, Pattern.of(relation, leaf.row).cells());
    } else {
      decision = reader.decision(Decision.Verdict.ACCEPT, Pattern.of(relation, leaf.row));
      place = decision.place();
    }
    if (!Relation.peerOf(relation.node()).isEmpty()) {
      // A peer's relation is declared in the publication that is in use.
      place = Place.of(relation.place().file());
    }
    return new Explanation.Derivation(
        kind, "", place, peers, leaf.copies, List.of(), List.of(), List.of(), decision);
  }

  /** An unknown that no premise holds is the rule's own. */
  private List<String> unknownsMade(Vertex row, Unfolding unfolding) {
    Relation relation = roles.relation(row.node);
    return relation.unknowns().stream()
        .filter(
            column ->
                fact(row).row().get(column) instanceof Unknown unknown
                    && unfolding.premises.stream()
                        .noneMatch(premise -> fact(premise).row().contains(unknown)))
        .map(column -> "makes the unknown in `" + relation.columns().get(column).name() + "`")
        .toList();
  }

  private List<String> rivals(Vertex row) {
    Relation relation = roles.relation(row.node);
    if (roles.program.governance().keys().stream()
            .noneMatch(key -> key.relation().equals(relation.node()))
        || keyedRows++ >= MOST_KEYED_ROWS) {
      return List.of();
    }
    Pattern pattern = Pattern.of(relation, row.row);
    return Stream.concat(
            new Obstacles(reader).contests(pattern, fact(row)).stream(),
            new Merges(reader).notes(pattern))
        .toList();
  }

  private Fact fact(Vertex vertex) {
    return roles.fact(vertex.node, vertex.row);
  }
}
