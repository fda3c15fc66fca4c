package dev.consort.project.history;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A transaction in which an earlier version can be written as if it were the next. Its entries stay
 * in memory, it gives no public name, and it never commits.
 */
public final class PassingTransaction implements Transaction {
  private final Transaction reader;
  private final SortedMap<String, String> stored = new TreeMap<>();

  /** What the reader has answered, by prefix. It sees one version, so that holds. */
  private final Map<String, SortedMap<String, String>> read = new HashMap<>();

  private final Set<Table> scratch = new LinkedHashSet<>();

  /** The reader keeps whatever it does to tables to itself. */
  public PassingTransaction(Transaction reader) {
    this.reader = reader;
  }

  /** Empties the scratch tables, as the plans of another write expect them to be. */
  public void clearScratch() {
    reader.run(scratch.stream().filter(Table::isScratch).<Step>map(Step.Drop::new).toList());
    scratch.clear();
  }

  @Override
  public boolean run(List<Step> steps) {
    note(steps);
    return reader.run(steps);
  }

  private void note(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Step.Compute compute) {
        scratch.add(compute.target());
      } else if (step instanceof Step.Append append) {
        scratch.add(append.target());
      } else if (step instanceof Step.Take take) {
        scratch.add(take.taken());
      } else if (step instanceof Step.Recount recount) {
        scratch.add(recount.change());
      } else if (step instanceof Step.Replace replace) {
        scratch.add(replace.target());
      } else if (step instanceof Step.Choose choose) {
        note(choose.then());
        note(choose.otherwise());
      } else if (step instanceof Step.Loop loop) {
        note(loop.body());
        note(loop.bound() == null ? List.of() : loop.bound().instead());
      }
    }
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    scratch.add(table);
    reader.load(table, types, rows);
  }

  @Override
  public boolean tryWriteChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    scratch.add(change);
    return reader.tryWriteChange(change, types, rows);
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    reader.read(query, rows);
  }

  @Override
  public long count(Table table) {
    return reader.count(table);
  }

  @Override
  public Delta measure(Table change) {
    return reader.measure(change);
  }

  @Override
  public void expose(Relation relation) {}

  @Override
  public void conceal(Relation relation) {}

  @Override
  public SortedMap<String, String> entries(String prefix) {
    SortedMap<String, String> entries =
        new TreeMap<>(read.computeIfAbsent(prefix, reader::entries));
    entries.putAll(stored.subMap(prefix, prefix + Character.MAX_VALUE));
    entries.values().removeIf(String::isEmpty);
    return entries;
  }

  @Override
  public String entry(String key) {
    String own = stored.get(key);
    return own == null ? reader.entry(key) : own;
  }

  @Override
  public void store(Map<String, String> entries) {
    stored.putAll(entries);
  }

  @Override
  public String zoneRules(List<String> zones) {
    return reader.zoneRules(zones);
  }

  @Override
  public String platform() {
    return reader.platform();
  }

  @Override
  public Shelf shelf() {
    return reader.shelf();
  }

  @Override
  public void trace(Consumer<String> statements) {
    reader.trace(statements);
  }

  @Override
  public void commit() {
    throw new IllegalStateException("the past is never committed");
  }

  @Override
  public void close() {
    reader.close();
  }
}
