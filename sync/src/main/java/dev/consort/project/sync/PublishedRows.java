package dev.consort.project.sync;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of one peer's publications, as a sync takes them in. Each row ends in its weight. */
public interface PublishedRows {
  /** The number of the newest publication. */
  long latest();

  /** How many rows the newest publication says that a source has. */
  long rows(String source);

  /** Whether changes alone lead from the publication {@code had} to the newest. */
  boolean continues(String source, long had);

  void readChanges(String source, long had, List<Type> types, Consumer<@Nullable Object[]> rows);

  void readWhole(String source, List<Type> types, Consumer<@Nullable Object[]> rows);

  /** The error for a publication that contradicts itself. */
  ConsortException damaged(long number, String how);
}
