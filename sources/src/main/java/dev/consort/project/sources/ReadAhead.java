package dev.consort.project.sources;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses a long file's next rows on another core, while this thread stores the last ones. */
final class ReadAhead {
  private static final int BATCH_CELLS = 1 << 14;
  private static final int BATCH_CHARACTERS = 1 << 20;

  private record Batch(List<@Nullable Object[]> rows, boolean isLast) {}

  private ReadAhead() {}

  /** However it ends, no other thread is left using the reader. */
  static void forEach(RowReader reader, Consumer<@Nullable Object[]> rows) {
    Batch batch = next(reader);
    while (!batch.isLast()) {
      CompletableFuture<Batch> following =
          CompletableFuture.supplyAsync(
              () -> next(reader), work -> new Thread(work, "read-ahead").start());
      try {
        batch.rows().forEach(rows);
      } finally {
        following.handle((done, failure) -> true).join();
      }
      try {
        batch = following.join();
      } catch (CompletionException failed) {
        if (failed.getCause() instanceof Error error) {
          throw error;
        }
        throw failed.getCause() instanceof RuntimeException fault ? fault : failed;
      }
    }
    batch.rows().forEach(rows);
  }

  private static Batch next(RowReader reader) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int cells = 0, characters = 0; cells < BATCH_CELLS && characters < BATCH_CHARACTERS; ) {
      @Nullable Object[] row = reader.next();
      if (row == null) {
        return new Batch(rows, true);
      }
      rows.add(row.clone());
      cells += 1 + row.length;
      for (Object value : row) {
        characters += value instanceof String text ? text.length() : 0;
      }
    }
    return new Batch(rows, false);
  }
}
