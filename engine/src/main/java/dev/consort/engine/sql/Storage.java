package dev.consort.engine.sql;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one engine makes, moves and names tables within a transaction. */
public interface Storage {
  /** The table's name in SQL. */
  String reference(Table table);

  /** The name in SQL under which rows are added to a table, and removed from it. */
  default String writable(Table table) {
    return reference(table);
  }

  /**
   * Hears that rows will be deleted which, as {@code a0}, match some row of the keys as {@code a1}.
   * Returns false if it has found that none does.
   */
  default boolean willDelete(Table table, Table keys, String match) {
    return true;
  }

  /** The pseudo-column that tells copies of one row apart within a statement. */
  String rowIdentifier();

  /** Makes a table hold exactly the selected rows, which may come from it. Returns their number. */
  long fill(Table table, Select rows);

  /** Hears how long it took to find so many whole rows in a set, and may rearrange it. */
  default void searched(Table set, int columns, long keys, long nanos) {}

  /** Puts one table's rows, whatever their columns, in place of another's. */
  void replace(Table target, Table source);

  /** Removes a table, if it is there. */
  void drop(Table table);

  /** Hears that a scratch table of so many rows will be filled again before it is next read. */
  default void release(Table scratch, long rows) {
    drop(scratch);
  }

  /** Adds rows from outside to a table that exists. Returns their number. */
  long load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows);
}
