package dev.consort.wire.execution;

import dev.consort.wire.types.ResultColumn;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is ready to run.
 *
 * @param columns none if it gives no rows
 */
public record ReadyStatement(List<ResultColumn> columns, Runner runner) {
  /** Does the work. */
  public interface Runner {
    /**
     * Gives the tag that tells the client what was done, such as {@code UPDATE 2}.
     *
     * @param isAlone whether the transaction has no other statement
     */
    String run(boolean isAlone, Consumer<@Nullable String[]> rows);
  }

  /** Work that gives no rows. */
  public static ReadyStatement doing(Supplier<String> action) {
    return new ReadyStatement(List.of(), (isAlone, rows) -> action.get());
  }

  /** Work that only gives rows, which it counts. */
  public static ReadyStatement selecting(
      List<ResultColumn> columns, BiConsumer<Boolean, Consumer<@Nullable String[]>> producer) {
    return new ReadyStatement(
        columns,
        (isAlone, rows) -> {
          long[] count = {0};
          producer.accept(isAlone, rows.andThen(row -> count[0]++));
          return "SELECT " + count[0];
        });
  }
}
