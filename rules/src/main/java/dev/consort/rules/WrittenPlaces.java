package dev.consort.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenCells;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds where facts and policies are written. The lowered program holds facts as data, without
 * places.
 */
public final class WrittenPlaces {
  private final List<Statement> statements = new ArrayList<>();
  private final Map<String, Map<List<WrittenCell>, Place>> facts = new HashMap<>();

  public WrittenPlaces(List<ProgramFile> files) {
    files.stream()
        .filter(file -> file.path().toLowerCase(Locale.ROOT).endsWith(".dl"))
        .forEach(file -> StatementReader.read(file, statements, new ArrayList<>()));
  }

  /** The first fact with exactly these cells. */
  public Place ofFact(Relation relation, List<WrittenCell> cells) {
    return facts
        .computeIfAbsent(relation.node(), unused -> factsOf(relation))
        .getOrDefault(cells, Place.NOWHERE);
  }

  /** The {@code distrust PEER} statement. */
  public Place ofDistrust(String peer) {
    return all(Statement.DistrustPeer.class)
        .filter(distrust -> distrust.peer().key().equals(peer))
        .map(distrust -> distrust.peer().place())
        .findFirst()
        .orElse(Place.NOWHERE);
  }

  /** The {@code key} statement of some columns. */
  public Place ofKey(Relation relation, Collection<String> columns) {
    Set<String> names = columns.stream().map(Relation::nodeOf).collect(Collectors.toSet());
    return all(Statement.Key.class)
        .filter(key -> key.relation().key().equals(relation.node()))
        .filter(
            key ->
                key.columns().stream()
                    .map(column -> column.key())
                    .collect(Collectors.toSet())
                    .equals(names))
        .map(key -> key.relation().place())
        .findFirst()
        .orElse(Place.NOWHERE);
  }

  private Map<List<WrittenCell>, Place> factsOf(Relation relation) {
    Map<List<WrittenCell>, Place> places = new HashMap<>();
    all(Statement.Clause.class)
        .filter(clause -> clause.body().isEmpty() && clause.existentials().isEmpty())
        .flatMap(clause -> clause.heads().stream())
        .filter(atom -> atom.name().key().equals(relation.node()))
        .forEach(
            atom ->
                WrittenCells.of(atom, relation, true, new ArrayList<>())
                    .ifPresent(cells -> places.putIfAbsent(cells, atom.place())));
    return places;
  }

  private <T extends Statement> Stream<T> all(Class<T> kind) {
    return statements.stream().filter(kind::isInstance).map(kind::cast);
  }
}
