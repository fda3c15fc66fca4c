package dev.consort.rules.checking;

import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a fact or a pattern says of one column. */
public sealed interface WrittenCell {
  /** Null, or a value of the column's type, in the Java class that the type names. */
  record Value(@Nullable Object value) implements WrittenCell {}

  /** {@code unknown("name")}. */
  record Unknown(String name) implements WrittenCell {}

  /** {@code _}, or a column that named arguments leave out. */
  record Any() implements WrittenCell {}

  /** A fact's cells as its relation stores them: the visible columns, then the hidden ones. */
  static List<@Nullable Object> stored(List<WrittenCell> cells, Relation relation) {
    List<@Nullable Object> row = new ArrayList<>(cells.size() + relation.unknowns().size());
    for (WrittenCell cell : cells) {
      row.add(cell instanceof Value value ? value.value() : null);
    }
    for (int column : relation.unknowns()) {
      row.add(cells.get(column) instanceof Unknown unknown ? unknown.name() : null);
    }
    return Collections.unmodifiableList(row);
  }
}
