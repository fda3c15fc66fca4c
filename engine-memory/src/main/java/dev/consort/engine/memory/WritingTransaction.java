package dev.consort.engine.memory;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.Shelf;
import dev.consort.engine.memory.steps.StepMachine;
import dev.consort.engine.memory.tables.Committed;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Changes the tables in place, and takes that back unless it commits. */
final class WritingTransaction extends MemoryTransaction {
  private final OpenDatabase database;
  private final Map<String, String> changed = new LinkedHashMap<>();
  private boolean isOver;

  WritingTransaction(StepMachine machine, OpenDatabase database) {
    super(machine);
    this.database = database;
  }

  @Override
  public void store(Map<String, String> more) {
    changed.putAll(more);
    entries = Committed.with(entries, more);
  }

  @Override
  public void discardChangesOf(Predicate<String> nodes) {
    machine.space().discardChangesOf(nodes);
  }

  @Override
  public Shelf shelf() {
    throw new IllegalStateException("only readers use the shelf");
  }

  @Override
  public void commit() {
    guarded(() -> database.commit(machine.space(), changed, entries));
    end();
  }

  @Override
  public void close() {
    if (!isOver) {
      try {
        machine.space().rollBack();
      } catch (ConsortException | OutOfMemoryError noRoom) {
        database.abandon();
      }
      end();
    }
  }

  private void end() {
    isOver = true;
    machine.trace(null);
    database.endWrite();
  }
}
