package dev.consort.project.sync;

import dev.consort.engine.Workers;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A piece of a source that is read whole when it has changed, such as one file of a glob. */
interface SourcePart {
  String name();

  /** A cheap text that changes whenever the rows do, or the empty text if there is none. */
  String stamp();

  /** The stamp, from a part that is cheaper to check against an earlier one. */
  default String stampSince(String earlier) {
    return stamp();
  }

  /** A text that depends on the content alone. */
  String digest();

  void read(Consumer<@Nullable Object[]> rows);

  /** The same, with another thread's help if that is of use. */
  default void readAhead(Consumer<@Nullable Object[]> rows) {
    read(rows);
  }

  /** The rows, each ending in a number, for another process to read, if one can. */
  default Optional<Workers.Batch> batch(long number) {
    return Optional.empty();
  }
}
