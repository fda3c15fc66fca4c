package dev.consort.engine;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An engine's other processes, which can read a source's files where they lie. */
public interface Workers {
  /** Rows that any process can read for itself. */
  interface Batch extends Serializable {
    /** About how much there is to read. */
    long bytes();

    /** Fails if the rows are faulty, or if this process does not see the same ones. */
    void read(Consumer<@Nullable Object[]> rows);
  }

  /**
   * What came of a load.
   *
   * @param left the positions of the batches that were not loaded, because they were too small to
   *     send away or could not be read there. The caller reads these itself, and so meets any fault
   * @param nulls per column, whether a loaded row holds a null
   */
  record Loaded(List<Integer> left, List<Boolean> nulls) {}

  /** Adds rows to a table, as {@link Transaction#load} does. */
  Loaded load(Table table, List<Type> types, List<Batch> batches);
}
