package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.util.List;

/** A {@code GROUP BY} clause, or a part of one. */
public sealed interface GroupingElement extends Located {
  record GroupingKey(SqlExpression value) implements GroupingElement {
    @Override
    public Place place() {
      return value.place();
    }
  }

  record GroupingList(ListKind kind, List<GroupingElement> parts, Place place)
      implements GroupingElement {}

  enum ListKind {
    /** The whole clause, or a list in brackets. */
    TOGETHER,
    /** {@code GROUP BY DISTINCT}. */
    DISTINCT,
    SETS,
    ROLLUP,
    CUBE
  }
}
