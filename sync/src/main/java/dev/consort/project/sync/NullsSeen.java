package dev.consort.project.sync;

import java.util.List;
import java.util.stream.IntStream;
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
    return IntStream.range(0, seen.length).mapToObj(column -> seen[column]).toList();
  }
}
