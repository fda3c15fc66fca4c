package dev.consort.project.sync;

import dev.consort.engine.tables.RowEdit;
import dev.consort.engine.tables.StreamDoubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One batch of a table's streamed edits, in order. Each of their rows ends in its key's number. */
final class GatheredEdits {
  static final String UNMATCHED = "a change did not match exactly one row of the last copy";

  private static final int MOST = 50_000;
  private static final long MOST_BYTES = 8 << 20;

  private final int width;
  private final List<RowEdit> edits = new ArrayList<>();
  private long bytes;

  GatheredEdits(int width) {
    this.width = width;
  }

  void add(RowEdit edit, long size) {
    edits.add(edit);
    bytes += size;
  }

  boolean isFull() {
    return edits.size() == MOST || bytes > MOST_BYTES;
  }

  void clear() {
    edits.clear();
    bytes = 0;
  }

  /** The numbers of the replaced rows of which the stream has given only the key. */
  Set<Object> replacedNumbers() {
    Set<Object> numbers = new HashSet<>();
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      if (before != null && !edit.isBeforeWhole()) {
        numbers.add(Objects.requireNonNull(before[width]));
      }
    }
    return numbers;
  }

  /** Whether each names by its key a row that no other has touched, and keeps no value of it. */
  boolean areIndependent() {
    Set<@Nullable Object> touched = new HashSet<>();
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      @Nullable Object[] after = edit.after();
      if (before != null && (edit.isBeforeWhole() || !touched.add(before[width]))) {
        return false;
      }
      if (after != null) {
        touched.add(after[width]);
        if (Arrays.asList(after).contains(RowEdit.UNCHANGED)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Gives the new rows of edits that {@link #areIndependent}. */
  void giveNewRows(Consumer<@Nullable Object[]> rows) {
    for (RowEdit edit : edits) {
      @Nullable Object[] after = edit.after();
      if (after != null) {
        rows.accept(after);
      }
    }
  }

  /**
   * Gives each row that comes or goes, with its weight.
   *
   * @param present the rows of each of the {@link #replacedNumbers}. It is altered
   */
  void playOn(
      Map<Object, List<@Nullable Object[]>> present, ObjLongConsumer<@Nullable Object[]> rows) {
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      if (before != null) {
        before = edit.isBeforeWhole() ? before : takeOnly(present.get(before[width]));
        rows.accept(before, -1);
      }
      @Nullable Object[] after = edit.after();
      if (after != null) {
        fillUnchanged(after, before);
        rows.accept(after, 1);
        List<@Nullable Object[]> withSameNumber = present.get(after[width]);
        if (withSameNumber != null) {
          withSameNumber.add(after);
        }
      }
    }
  }

  private static @Nullable Object[] takeOnly(@Nullable List<@Nullable Object[]> rows) {
    if (rows == null || rows.size() != 1) {
      throw new StreamDoubt(UNMATCHED);
    }
    return rows.remove(0);
  }

  @SuppressWarnings("ReferenceEquality")
  private void fillUnchanged(@Nullable Object[] row, @Nullable Object @Nullable [] before) {
    for (int column = 0; column < width; column++) {
      if (row[column] == RowEdit.UNCHANGED) {
        if (before == null || before[column] == RowEdit.UNCHANGED) {
          throw new StreamDoubt("a change came without one of its values");
        }
        row[column] = before[column];
      }
    }
  }
}
