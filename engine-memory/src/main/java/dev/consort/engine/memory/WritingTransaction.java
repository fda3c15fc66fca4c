package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Shelf;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.steps.StepMachine;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.TableRef;
import java.util.LinkedHashMap;
import java.util.List;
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

  /** An index that is no longer named here goes as any other does, once nothing uses it. */
  @Override
  public void index(Relation relation, List<DeclaredIndex> indexes) {
    TableRef table = machine.space().ref(Table.rows(relation.node()));
    for (DeclaredIndex index : indexes) {
      // Readers ask by the columns in this order, and by none whose equal values can differ.
      int[] columns =
          index.columns().stream()
              .filter(column -> !relation.columns().get(column).type().hasVariants())
              .mapToInt(Integer::intValue)
              .sorted()
              .toArray();
      if (columns.length > 0 && table.size() > 0) {
        guarded(() -> table.index(IndexKey.ofColumns(columns)));
      }
    }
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
