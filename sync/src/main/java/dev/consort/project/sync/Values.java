package dev.consort.project.sync;

import dev.consort.algebra.Column;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.Domain;
import dev.consort.project.Change;
import dev.consort.project.RowPattern;
import dev.consort.project.Unknown;
import dev.consort.rules.syntax.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows between Java, the database and messages. */
public final class Values {
  private Values() {}

  /** A stored row's declared columns, with its unknowns in their places. */
  public static List<@Nullable Object> visible(Relation relation, @Nullable Object[] stored) {
    int width = relation.columns().size();
    @Nullable Object[] values = Arrays.copyOf(stored, width);
    for (int hidden = 0; hidden < relation.unknowns().size(); hidden++) {
      if (stored[width + hidden] instanceof String name) {
        values[relation.unknowns().get(hidden)] = new Unknown(name);
      }
    }
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** The reverse of {@link #visible}. */
  public static List<@Nullable Object> stored(Relation relation, List<@Nullable Object> visible) {
    List<@Nullable Object> row = new ArrayList<>();
    visible.forEach(value -> row.add(value instanceof Unknown ? null : value));
    relation
        .unknowns()
        .forEach(
            column ->
                row.add(visible.get(column) instanceof Unknown unknown ? unknown.name() : null));
    return row;
  }

  /** The change that a stored row stands for, which ends in its weight. */
  public static Change change(Relation relation, @Nullable Object[] weighted) {
    long weight = (Long) Objects.requireNonNull(weighted[weighted.length - 1]);
    return new Change(relation.name(), weight, visible(relation, weighted), Place.NOWHERE);
  }

  /** A row as a rule would write it. */
  public static String fact(Relation relation, List<@Nullable Object> row) {
    return relation.spelt(row).stream()
        .map(Values::literal)
        .collect(Collectors.joining(", ", Name.spelling(relation.name()) + "(", ")"));
  }

  /** A pattern as a rule would write it. */
  public static String pattern(Relation relation, RowPattern pattern) {
    return IntStream.range(0, relation.spelt(relation.columns()).size())
        .mapToObj(
            column ->
                pattern.values().containsKey(column) ? literal(pattern.values().get(column)) : "_")
        .collect(Collectors.joining(", ", Name.spelling(relation.name()) + "(", ")"));
  }

  /** A value as a rule would write it, with no character that could drive a terminal. */
  public static String literal(@Nullable Object value) {
    return value instanceof Unknown unknown
        ? "unknown(" + literal(unknown.name()) + ")"
        : ExpressionText.literal(value);
  }

  /** The value in its column's Java class, or an error if it does not fit exactly. */
  static @Nullable Object fit(
      @Nullable Object value, Relation relation, int position, Place place) {
    if (relation.isProposition() && !Boolean.TRUE.equals(value)) {
      throw Problem.of(
              Problem.Category.INPUT,
              "`"
                  + relation.name()
                  + "` has no columns, so its row is given as `true`, not as "
                  + literal(value))
          .at(place)
          .exception();
    }
    if (value == null) {
      return null;
    }
    Column column = relation.columns().get(position);
    if (value instanceof String text && text.indexOf(0) >= 0) {
      throw Problem.of(
              Problem.Category.INPUT,
              literal(text) + " holds the character U+0000, which text cannot")
          .at(place)
          .exception();
    }
    Type type = column.type();
    Domain domain = Domain.of(type);
    Object given =
        value instanceof Integer || value instanceof Short
            ? (Object) ((Number) value).longValue()
            : value;
    if (value instanceof String text
        && !type.isNumber()
        && (!type.isBasic() || type.equals(Type.INTERVAL))) {
      given = Domain.orNull(() -> domain.parse(text));
    }
    Object admitted = given == null ? null : domain.admit(given);
    Object fitted = admitted == null ? null : column.limited(admitted);
    if (fitted == null) {
      throw Problem.of(
              Problem.Category.INPUT,
              literal(value)
                  + " does not fit column `"
                  + column.name()
                  + "` of `"
                  + relation.name()
                  + "`, which is "
                  + column.typeName())
          .at(place)
          .exception();
    }
    return fitted;
  }
}
