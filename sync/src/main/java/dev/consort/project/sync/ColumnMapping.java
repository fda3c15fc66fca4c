package dev.consort.project.sync;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where each column of an edited source takes its values from: the old column of its name or, if it
 * took the place and type of one whose name is gone, that one. Any other starts as null.
 */
record ColumnMapping(Relation before, Relation after) {
  /** Why some old values have nowhere to go, if they do not. */
  Optional<String> loss() {
    List<Integer> origins = origins();
    for (int old = 0; old < before.columns().size(); old++) {
      Column column = before.columns().get(old);
      int now = origins.indexOf(old);
      if (now < 0) {
        return Optional.of("would lose its column `" + column.name() + "`");
      }
      Column changed = after.columns().get(now);
      if (converted(old, changed).isEmpty()) {
        return Optional.of(
            "its column `"
                + column.name()
                + "` cannot change from "
                + column.typeName()
                + " to "
                + changed.typeName());
      }
    }
    return Optional.empty();
  }

  /** The new row, from the old one as atom 0. A value that does not fit exactly fails. */
  List<Expr> values() {
    List<Integer> origins = origins();
    return IntStream.range(0, origins.size())
        .mapToObj(
            now -> {
              Type type = after.columns().get(now).type();
              return origins.get(now) < 0
                  ? Expr.nullOf(type)
                  : converted(origins.get(now), after.columns().get(now)).orElseThrow();
            })
        .toList();
  }

  List<Boolean> nullable(List<Boolean> nullableBefore) {
    return origins().stream().map(old -> old < 0 || nullableBefore.get(old)).toList();
  }

  private Optional<Expr> converted(int old, Column column) {
    boolean limitsElements =
        column.type().isArray()
            && column.declared() != null
            && !column.declared().equals(before.columns().get(old).declared());
    return converted(old, column.type())
        .filter(value -> !limitsElements)
        .map(value -> Functions.limited(value, column));
  }

  private Optional<Expr> converted(int old, Type type) {
    Expr field = new Expr.Field(0, old, before.columns().get(old).type());
    if (type.equals(Type.FLOAT) && field.type().isNumber() && !field.type().equals(type)) {
      return Optional.of(Functions.exactFloat(field));
    }
    try {
      // What was kept as text for want of a type, or under other labels, is read again.
      Type.Kind kind = field.type().element().kind();
      if (!type.isBasic()
          && !type.isNumber()
          && !field.type().equals(type)
          && (kind == Type.Kind.TEXT || kind == Type.Kind.ENUM)) {
        return Optional.of(Functions.cast(Functions.cast(field, Type.TEXT), type));
      }
      return Optional.of(
          type.equals(Type.TEXT) ? Functions.cast(field, type) : Functions.exactCast(field, type));
    } catch (MismatchException unrelated) {
      return Optional.empty();
    }
  }

  /** Per new column, the old one's position, or -1. */
  private List<Integer> origins() {
    List<String> oldNames = names(before);
    List<String> newNames = names(after);
    return IntStream.range(0, newNames.size())
        .mapToObj(
            now -> {
              boolean isRenamed =
                  now < oldNames.size()
                      && !oldNames.contains(newNames.get(now))
                      && !newNames.contains(oldNames.get(now))
                      && before.columns().get(now).type().equals(after.columns().get(now).type());
              return isRenamed ? now : oldNames.indexOf(newNames.get(now));
            })
        .toList();
  }

  private static List<String> names(Relation relation) {
    return relation.columns().stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .toList();
  }
}
