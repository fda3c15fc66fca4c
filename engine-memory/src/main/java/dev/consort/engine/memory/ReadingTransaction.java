package dev.consort.engine.memory;

import dev.consort.engine.FileShelf;
import dev.consort.engine.Shelf;
import dev.consort.engine.memory.steps.StepMachine;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.TableSpace;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot. What it computes is its own, and is garbage once it closes. */
final class ReadingTransaction extends MemoryTransaction {
  private final Path folder;
  private @Nullable Runnable ending;

  ReadingTransaction(Committed version, Path folder, Runnable ending) {
    super(new StepMachine(TableSpace.ofReader(version)));
    this.folder = folder;
    this.ending = ending;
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
