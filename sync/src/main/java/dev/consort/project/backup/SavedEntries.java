package dev.consort.project.backup;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A backup's entries, in the form that a catalog is opened on. It has no tables and changes
 * nothing.
 */
record SavedEntries(SortedMap<String, String> saved, String platform) implements Transaction {
  @Override
  public SortedMap<String, String> entries(String prefix) {
    return new TreeMap<>(saved.subMap(prefix, prefix + Character.MAX_VALUE));
  }

  @Override
  public boolean run(List<Step> steps) {
    throw onlyEntries();
  }

  @Override
  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    throw onlyEntries();
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    throw onlyEntries();
  }

  @Override
  public long count(Table table) {
    throw onlyEntries();
  }

  @Override
  public Delta measure(Table change) {
    throw onlyEntries();
  }

  @Override
  public void expose(Relation relation) {
    throw onlyEntries();
  }

  @Override
  public void conceal(Relation relation) {
    throw onlyEntries();
  }

  @Override
  public void store(Map<String, String> entries) {
    throw onlyEntries();
  }

  @Override
  public Shelf shelf() {
    throw onlyEntries();
  }

  @Override
  public void trace(Consumer<String> statements) {
    throw onlyEntries();
  }

  @Override
  public void commit() {
    throw onlyEntries();
  }

  @Override
  public void close() {}

  private static IllegalStateException onlyEntries() {
    return new IllegalStateException("a backup's catalog can only be read");
  }
}
