package dev.consort.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCells;
import dev.consort.rules.syntax.Expression;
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
 * Finds where facts, decisions and policies are written. The lowered program holds the first two as
 * data, without places.
 */
public final class WrittenPlaces {
  /** What a statement says of a row. */
  public enum Saying {
    FACT,
    ACCEPT,
    REJECT
  }

  private record Subject(Saying saying, String relation) {}

  private final List<Statement> statements = new ArrayList<>();
  private final Map<Subject, Map<List<WrittenCell>, Place>> rows = new HashMap<>();

  public WrittenPlaces(List<ProgramFile> files) {
    files.stream()
        .filter(file -> file.path().toLowerCase(Locale.ROOT).endsWith(".dl"))
        .forEach(file -> StatementReader.read(file, statements, new ArrayList<>()));
  }

  /** The first statement that says this of exactly these cells. */
  public Place ofRow(Saying saying, Relation relation, List<WrittenCell> cells) {
    return rows.computeIfAbsent(
            new Subject(saying, relation.node()), unused -> index(saying, relation))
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

  private Map<List<WrittenCell>, Place> index(Saying saying, Relation relation) {
    Stream<Expression.Call> atoms =
        saying == Saying.FACT
            ? all(Statement.Clause.class)
                .filter(clause -> clause.body().isEmpty() && clause.existentials().isEmpty())
                .flatMap(clause -> clause.heads().stream())
            : all(Statement.Decision.class)
                .filter(decision -> decision.accepts() == (saying == Saying.ACCEPT))
                .map(Statement.Decision::row);
    Map<List<WrittenCell>, Place> places = new HashMap<>();
    atoms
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
