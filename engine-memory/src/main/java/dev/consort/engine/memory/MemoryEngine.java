package dev.consort.engine.memory;

import dev.consort.algebra.plan.Traits;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import dev.consort.engine.memory.tables.Committed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The folder is opened when first needed, and only for reading until the first write, so that many
 * processes can read it at once. A process that writes has it alone.
 */
final class MemoryEngine implements Engine {
  private static final Traits TRAITS =
      new Traits(
          Set.of(Traits.Ability.INDEXES, Traits.Ability.RECOUNTS, Traits.Ability.ORDERED_GROUPS),
          0.001,
          10,
          120);

  private final Path folder;
  private @Nullable OpenDatabase database;

  private boolean expectsWrite;

  MemoryEngine(Path folder) {
    this.folder = folder;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Transaction write() {
    return open(true).write();
  }

  @Override
  public synchronized Transaction read() {
    return database == null && !Files.isDirectory(folder)
        ? new ReadingTransaction(Committed.empty(), folder, () -> {})
        : open(false).read();
  }

  @Override
  public synchronized void expectWrite() {
    expectsWrite = true;
  }

  @Override
  public void scrub() {
    open(true).scrub();
  }

  private synchronized OpenDatabase open(boolean toWrite) {
    boolean writes = toWrite || expectsWrite || (database != null && database.writes());
    if (database != null && (database.isAbandoned() || writes != database.writes())) {
      database.retire();
      database = null;
    }
    if (database == null) {
      database = OpenDatabase.open(folder, writes);
    }
    return database;
  }

  @Override
  public synchronized void close() {
    if (database != null) {
      database.close();
      database = null;
    }
  }
}
