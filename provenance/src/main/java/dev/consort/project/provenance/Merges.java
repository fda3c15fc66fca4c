package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which candidates of a key merge into which row. */
record Merges(Reader reader) {
  /** Of the parts of one row, or the rows that match one pattern. */
  private static final int MOST = 10;

  /** For a row of a proof: the row that it merges into, or the parts that add nothing to it. */
  Stream<String> notes(Pattern row) {
    return keys(row.relation())
        .flatMap(key -> into(key, row).stream().flatMap(merged -> note(key, row, merged).stream()))
        .distinct();
  }

  /** For the rows that match, and are absent because they merge into another. */
  Stream<Absence.Obstacle> obstacles(Pattern pattern) {
    Relation relation = pattern.relation();
    List<Absence.Obstacle> found = new ArrayList<>();
    for (Governance.Key key : keys(relation).toList()) {
      for (List<@Nullable Object> stored : reader.matching(key.lost(), pattern, MOST)) {
        Pattern part = Pattern.of(relation, stored);
        into(key, part)
            .ifPresent(
                merged ->
                    found.add(
                        new Absence.Obstacle(
                            Absence.Cause.MERGED,
                            part
                                + " merges into "
                                + merged
                                + (reader.matching(relation.node(), merged, 1).isEmpty()
                                    ? ", which is rejected"
                                    : ""),
                            place(relation, key))));
      }
    }
    return found.stream();
  }

  /** Whether each value of an accepted row comes from a candidate that would merge into it. */
  boolean wouldGive(Pattern row) {
    Relation relation = row.relation();
    List<WrittenCell> cells = row.cells();
    return keys(relation)
        .anyMatch(
            key -> {
              List<List<WrittenCell>> parts =
                  parts(key, row, Integer.MAX_VALUE).stream()
                      .map(Pattern::cells)
                      .filter(
                          part ->
                              IntStream.range(0, cells.size())
                                  .allMatch(
                                      column ->
                                          isBlank(part.get(column))
                                              || part.get(column).equals(cells.get(column))))
                      .toList();
              return IntStream.range(0, cells.size())
                  .allMatch(
                      column ->
                          parts.stream()
                              .anyMatch(part -> part.get(column).equals(cells.get(column))));
            });
  }

  /** Where the first of a relation's keys is written. */
  Place place(Relation relation) {
    return keys(relation).findFirst().map(key -> place(relation, key)).orElse(Place.NOWHERE);
  }

  private Optional<String> note(Governance.Key key, Pattern row, Pattern merged) {
    if (!merged.equals(row)) {
      return Optional.of("is absent, as it merges into " + merged);
    }
    List<Pattern> parts = parts(key, row, MOST + 2);
    if (parts.isEmpty() || reader.matching(key.candidates(), row, 1).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "takes in "
            + parts.stream().limit(MOST).map(Pattern::toString).collect(Collectors.joining(" and "))
            + (parts.size() > MOST ? " and more" : ""));
  }

  /** The other candidates with a row's key. */
  private List<Pattern> parts(Governance.Key key, Pattern row, int most) {
    Term sameKey =
        keyOf(key, row)
            .matching(Term.copying(Atom.scan(key.candidates()), row.relation().storedTypes()));
    return reader.first(sameKey, most).stream()
        .map(part -> Pattern.of(row.relation(), part))
        .filter(part -> !part.equals(row))
        .toList();
  }

  private Optional<Pattern> into(Governance.Key key, Pattern row) {
    return reader.matching(key.merges(), keyOf(key, row), 1).stream()
        .findFirst()
        .map(merged -> Pattern.of(row.relation(), merged));
  }

  private static Pattern keyOf(Governance.Key key, Pattern row) {
    return row.on(row.relation().withHidden(key.columns()));
  }

  private static boolean isBlank(WrittenCell cell) {
    return !(cell instanceof WrittenCell.Value value) || value.value() == null;
  }

  private Place place(Relation relation, Governance.Key key) {
    return reader
        .places()
        .ofKey(
            relation,
            key.columns().stream().map(column -> relation.columns().get(column).name()).toList());
  }

  private Stream<Governance.Key> keys(Relation relation) {
    return reader.roles.program.governance().keys().stream()
        .filter(key -> key.relation().equals(relation.node()) && !key.merges().isEmpty());
  }
}
