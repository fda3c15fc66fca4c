package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.steps.StepMachine;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** What reading and writing transactions share. Their steps run in a {@link StepMachine}. */
abstract sealed class MemoryTransaction implements Transaction
    permits ReadingTransaction, WritingTransaction {
  protected final StepMachine machine;
  protected PSortedMap<String, String> entries;

  MemoryTransaction(StepMachine machine) {
    this.machine = machine;
    this.entries = machine.space().base().entries();
  }

  /** Does work on rows, and says in users' words why it failed, if for want of room. */
  protected static <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (OutOfMemoryError e) {
      throw Heap.full(e);
    } catch (ArithmeticException e) {
      String message = "a row has more copies or derivations than can be counted";
      throw new ConsortException(List.of(Problem.of(Problem.Category.LIMIT, message)), e);
    }
  }

  protected static void guarded(Runnable work) {
    guarded(
        () -> {
          work.run();
          return true;
        });
  }

  @Override
  public boolean run(List<Step> steps) {
    return guarded(() -> machine.run(steps));
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    guarded(() -> machine.load(table, types, rows));
  }

  @Override
  public boolean tryWriteChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    guarded(() -> machine.writeChange(change, types, rows));
    return true;
  }

  @Override
  public OptionalLong tryApply(Step.Apply apply, Table removed) {
    return guarded(() -> OptionalLong.of(machine.apply(apply, removed)));
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    guarded(() -> machine.read(query, rows));
  }

  @Override
  public long count(Table table) {
    return machine.space().ref(table).live();
  }

  @Override
  public Delta measure(Table change) {
    return machine.measure(change);
  }

  /** No SQL client can reach these rows, so they need no public names. */
  @Override
  public void expose(Relation relation) {}

  @Override
  public void conceal(Relation relation) {}

  @Override
  public SortedMap<String, String> entries(String prefix) {
    return new TreeMap<>(entries.subMap(prefix, prefix + Character.MAX_VALUE));
  }

  @Override
  public String entry(String key) {
    return entries.getOrDefault(key, "");
  }

  @Override
  public void trace(Consumer<String> statements) {
    machine.trace(statements);
  }
}
