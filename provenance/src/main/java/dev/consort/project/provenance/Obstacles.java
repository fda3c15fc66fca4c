package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.DeferFailures;
import dev.consort.project.Conflict;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.curation.Conflicts;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rejections, distrusts and conflicts that keep rows out. */
final class Obstacles {
  /** Of one kind, for one pattern. */
  private static final int MOST = 10;

  private final Reader reader;
  private final Roles roles;
  private final Governance governance;

  Obstacles(Reader reader) {
    this.reader = reader;
    this.roles = reader.roles;
    this.governance = roles.program.governance();
  }

  List<Absence.Obstacle> to(Pattern pattern) {
    String node = pattern.relation().node();
    return Stream.of(
            governance.rejections().stream()
                .filter(each -> each.relation().equals(node))
                .flatMap(each -> rejected(each, pattern)),
            governance.bars().stream()
                .filter(bar -> bar.relation().equals(node))
                .flatMap(bar -> barred(bar, pattern)),
            keys(pattern).flatMap(key -> lost(key, pattern)),
            new Merges(reader).obstacles(pattern))
        .flatMap(kind -> kind)
        .distinct()
        .toList();
  }

  /** The distrust of a whole peer that hides a row from the rules of {@code asked}. */
  Optional<Absence.Obstacle> hiding(Pattern row, Relation asked) {
    if (roles
        .trustedParts(row.relation(), asked)
        .allMatch(part -> !reader.matching(part, row, 1).isEmpty())) {
      return Optional.empty();
    }
    List<String> peers =
        Stream.concat(
                roles.peers(row.relation()).stream(),
                roles.upstream(row.relation().node()).flatMap(each -> roles.peers(each).stream()))
            .toList();
    String peer =
        peers.stream()
            .filter(each -> reader.places().ofDistrust(each).isKnown())
            .findFirst()
            .orElse(peers.get(0));
    return Optional.of(
        new Absence.Obstacle(
            Absence.Cause.DISTRUSTED,
            row + " comes from " + peer + ", who is distrusted",
            reader.places().ofDistrust(peer)));
  }

  /** For a row of a proof, a sentence for each key that it wins against rivals, or yields. */
  List<String> contests(Pattern row, Fact fact) {
    List<String> sentences = new ArrayList<>();
    for (Conflict conflict : keys(row).flatMap(key -> conflict(key, row).stream()).toList()) {
      List<Conflict.Side> others =
          conflict.sides().stream().filter(side -> !side.row().equals(fact.row())).toList();
      if (!conflict.isOpen() && conflict.sides().get(0).row().equals(fact.row())) {
        sentences.add("wins its key over " + listed(conflict, others));
      } else {
        sentences.add("is absent, as it yields its key to a fuller row, but its cycle may use it");
      }
    }
    return sentences;
  }

  private Stream<Governance.Key> keys(Pattern pattern) {
    return governance.keys().stream()
        .filter(key -> key.relation().equals(pattern.relation().node()));
  }

  private Stream<Absence.Obstacle> rejected(Governance.Rejections rejections, Pattern pattern) {
    List<Integer> columns = rejections.columns();
    Pattern shared = pattern.on(columns);
    if (shared.values().isEmpty() && !columns.isEmpty() && !pattern.values().isEmpty()) {
      return Stream.empty();
    }
    Term all = Term.copying(Atom.scan(rejections.node()), roles.node(rejections.node()).types());
    List<Expr> conditions =
        shared.values().entrySet().stream()
            .map(
                each -> Pattern.is(all.head().get(columns.indexOf(each.getKey())), each.getValue()))
            .toList();
    return reader.first(all.where(conditions), MOST).stream()
        .map(
            row -> {
              Map<Integer, @Nullable Object> values = new TreeMap<>();
              IntStream.range(0, columns.size())
                  .forEach(index -> values.put(columns.get(index), row.get(index)));
              Pattern rejected = new Pattern(pattern.relation(), values);
              RecordedDecision decision = reader.decision(Decision.Verdict.REJECT, rejected);
              return new Absence.Obstacle(
                  Absence.Cause.REJECTED,
                  rejected + " is " + decision.story(),
                  decision.place(),
                  decision);
            });
  }

  private Stream<Absence.Obstacle> barred(Governance.Bar bar, Pattern pattern) {
    return reader.first(pattern.matching(DeferFailures.ignored(bar.barred())), MOST).stream()
        .map(
            row ->
                new Absence.Obstacle(
                    Absence.Cause.DISTRUSTED,
                    roles.fact(bar.relation(), row) + " is distrusted " + bar.ground(),
                    bar.place()));
  }

  private Stream<Absence.Obstacle> lost(Governance.Key key, Pattern pattern) {
    Relation relation = pattern.relation();
    return reader.matching(key.lost(), pattern, MOST).stream()
        .flatMap(
            row ->
                conflict(key, Pattern.of(relation, row)).stream()
                    .map(
                        conflict ->
                            new Absence.Obstacle(
                                Absence.Cause.CONFLICT,
                                defeat(conflict, roles.fact(relation.node(), row)),
                                reader.places().ofKey(relation, conflict.key().keySet()),
                                conflict.sides().get(0).decision())));
  }

  private Optional<Conflict> conflict(Governance.Key key, Pattern row) {
    Relation relation = row.relation();
    List<Expr> sameKey =
        row.on(relation.withHidden(key.columns()))
            .conditions(Expr.fields(0, relation.storedTypes()));
    List<@Nullable Object> visible = Values.visible(relation, row.values().values().toArray());
    List<Conflict> own =
        Conflicts.where(relation, key, sameKey, reader.transaction).stream()
            .filter(
                conflict -> conflict.sides().stream().anyMatch(side -> side.row().equals(visible)))
            .toList();
    return new Claimants(reader).named(key, own).stream().findFirst();
  }

  private static String defeat(Conflict conflict, Fact loser) {
    Conflict.Side own =
        conflict.sides().stream()
            .filter(side -> side.row().equals(loser.row()))
            .findFirst()
            .orElseThrow();
    Conflict.Standing best = conflict.sides().get(0).standing();
    List<Conflict.Side> leaders =
        conflict.sides().stream()
            .filter(
                side ->
                    (side.standing() == best || own.standing() == Conflict.Standing.UNDECIDED)
                        && !side.equals(own))
            .toList();
    String verb =
        switch (own.standing()) {
          case TIED -> " ties for its key with ";
          case UNDECIDED -> " is undecided in a cycle, against ";
          case YIELDED -> " yields its key to ";
          default -> " loses its key to ";
        };
    return loser
        + verb
        + listed(conflict, leaders)
        + (conflict.isOpen() ? "; none stays until one is accepted" : "");
  }

  private static String listed(Conflict conflict, List<Conflict.Side> sides) {
    return sides.stream()
            .limit(MOST)
            .map(side -> Values.fact(conflict.relation(), side.row()) + " (" + backing(side) + ")")
            .collect(Collectors.joining(" and "))
        + (sides.size() > MOST ? " and " + (sides.size() - MOST) + " more" : "");
  }

  private static String backing(Conflict.Side side) {
    if (side.decision() != null) {
      return side.decision().story();
    }
    return side.standing() == Conflict.Standing.ACCEPTED
        ? "accepted"
        : String.join(", ", side.claimedBy());
  }
}
