package dev.consort.algebra.program;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A source, relation or view as users see it. Its columns are the first of its node's.
 *
 * @param name as it was declared
 * @param unknowns the columns that can hold an unknown. Each has a hidden text column, in this
 *     order after the visible ones, which names the unknown where the visible one is null
 */
public record Relation(
    String name, Kind kind, List<Column> columns, List<Integer> unknowns, Place place) {
  /** How it was declared. */
  public enum Kind {
    SOURCE,
    RELATION,
    VIEW
  }

  /** The node that holds the relation of this name. Names are case-insensitive. */
  public static String nodeOf(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The peer in a name such as {@code alice.species}, or the empty text for this project's own. */
  public static String peerOf(String node) {
    return node.substring(0, Math.max(0, node.indexOf('.')));
  }

  /** The types of the columns of some relations, but for those of peers. */
  public static Stream<Type> ownTypes(List<Relation> relations) {
    return relations.stream()
        .filter(relation -> peerOf(relation.node()).isEmpty())
        .flatMap(relation -> Column.types(relation.columns()).stream());
  }

  public String node() {
    return nodeOf(name);
  }

  /** Whether it was declared with no columns, and so has only {@link Column#HOLDS}. */
  public boolean isProposition() {
    return kind != Kind.VIEW && columns.size() == 1 && columns.get(0).equals(Column.HOLDS);
  }

  /** Those of a row's values that a fact spells. */
  public <T> List<T> spelt(List<T> row) {
    return isProposition() ? List.of() : row;
  }

  /** The positions of some visible columns, then of the hidden ones that go with them. */
  public List<Integer> withHidden(List<Integer> visible) {
    Stream<Integer> hidden =
        visible.stream()
            .map(unknowns::indexOf)
            .filter(index -> index >= 0)
            .map(index -> columns.size() + index);
    return Stream.concat(visible.stream(), hidden).toList();
  }

  /** The types of the visible columns, then of the hidden ones. */
  public List<Type> storedTypes() {
    return Stream.concat(Column.types(columns).stream(), unknowns.stream().map(column -> Type.TEXT))
        .toList();
  }
}
