package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.engine.FileShelf;
import dev.consort.engine.Shelf;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.steps.StepMachine;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.KeyLookup;
import dev.consort.engine.memory.tables.TableSpace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A snapshot. What it computes is its own, and is garbage once it closes. */
final class ReadingTransaction extends MemoryTransaction {
  private final Path folder;
  private final BiConsumer<Table, IndexKey> indexing;
  private @Nullable Runnable ending;

  ReadingTransaction(Committed version, Path folder, Runnable ending) {
    this(version, folder, ending, (table, key) -> {});
  }

  /** It tells {@code indexing} of the indexes that its lookups lack. */
  ReadingTransaction(
      Committed version, Path folder, Runnable ending, BiConsumer<Table, IndexKey> indexing) {
    super(new StepMachine(TableSpace.ofReader(version)));
    this.folder = folder;
    this.ending = ending;
    this.indexing = indexing;
  }

  @Override
  public boolean tryFind(
      Table table,
      List<Type> types,
      List<Integer> columns,
      @Nullable Object[] values,
      Consumer<@Nullable Object[]> rows) {
    var lookup = new KeyLookup(machine.space(), table, columns);
    if (lookup.find(types, values, rows)) {
      return true;
    }
    indexing.accept(table, lookup.key());
    return lookup.find(types, values, rows);
  }

  @Override
  public void store(Map<String, String> changed) {
    throw new IllegalStateException("a reader stores nothing");
  }

  @Override
  public Shelf shelf() {
    return new FileShelf(folder.resolve("pool"), new ShelvedRows(machine.space()));
  }

  @Override
  public void commit() {
    throw new IllegalStateException("a reader commits nothing");
  }

  @Override
  public void close() {
    if (ending != null) {
      ending.run();
      ending = null;
    }
  }
}
