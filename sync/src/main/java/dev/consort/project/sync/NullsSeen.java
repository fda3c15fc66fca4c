package dev.consort.project.sync;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes which columns of a stream of rows hold a null. */
final class NullsSeen {
  private final boolean[] seen;

  NullsSeen(int columns) {
    seen = new boolean[columns];
  }

  void look(@Nullable Object[] row) {
    for (int column = 0; column < seen.length; column++) {
      seen[column] |= row[column] == null;
    }
  }

  void add(List<Boolean> elsewhere) {
    for (int column = 0; column < seen.length; column++) {
      seen[column] |= elsewhere.get(column);
    }
  }

  List<Boolean> columns() {
    List<Boolean> columns = new ArrayList<>(seen.length);
    for (boolean holdsNull : seen) {
      columns.add(holdsNull);
    }
    return Collections.unmodifiableList(columns);
  }
}
