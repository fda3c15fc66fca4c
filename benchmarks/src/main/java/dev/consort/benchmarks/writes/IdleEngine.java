package dev.consort.benchmarks.writes;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Engine;
import dev.consort.engine.EngineProvider;
import dev.consort.engine.Engines;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The database {@code idle:}, which keeps its catalog and no rows. It says that every table that a
 * write computes changes as much as the source did, so all that could be reached is.
 */
public final class IdleEngine implements EngineProvider {
  private static final Traits TRAITS = new Traits(Set.of(Traits.Ability.INDEXES), 0.0001, 4, 50);
  private static final long ROWS = 1_000_000;

  @Override
  public String scheme() {
    return "idle";
  }

  @Override
  public Engine open(Engines.Address address) {
    Transaction transaction = new IdleTransaction();
    return new Engine() {
      @Override
      public void scrub() {
        throw new UnsupportedOperationException("it stores nothing");
      }

      @Override
      public Traits traits() {
        return TRAITS;
      }

      @Override
      public Transaction write() {
        return transaction;
      }

      @Override
      public Transaction read() {
        return transaction;
      }

      @Override
      public void close() {}
    };
  }

  private static final class IdleTransaction implements Transaction {
    /** By their keys' first letters, so that listing a few does not pass over the whole log. */
    private final Map<Character, Map<String, String>> entries = new HashMap<>();

    private Delta delta = Delta.NONE;

    @Override
    public boolean run(List<Step> steps) {
      return true;
    }

    @Override
    public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {}

    @Override
    public boolean tryWriteChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
      boolean inserts = rows.get(0)[types.size()] instanceof Long weight && weight > 0;
      delta = inserts ? new Delta(rows.size(), 0) : new Delta(0, rows.size());
      return true;
    }

    @Override
    public OptionalLong tryApply(Step.Apply apply, Table removed) {
      return OptionalLong.of(delta.deleted());
    }

    @Override
    public void read(Query query, Consumer<@Nullable Object[]> rows) {}

    @Override
    public long count(Table table) {
      return ROWS;
    }

    @Override
    public Delta measure(Table change) {
      return delta;
    }

    @Override
    public void expose(Relation relation) {}

    @Override
    public void conceal(Relation relation) {}

    @Override
    public SortedMap<String, String> entries(String prefix) {
      return new TreeMap<>(near(prefix)).subMap(prefix, prefix + Character.MAX_VALUE);
    }

    @Override
    public String entry(String key) {
      return near(key).getOrDefault(key, "");
    }

    private Map<String, String> near(String key) {
      return entries.computeIfAbsent(key.charAt(0), letter -> new HashMap<>());
    }

    @Override
    public void store(Map<String, String> changed) {
      changed.forEach(
          (key, value) -> near(key).compute(key, (same, old) -> value.isEmpty() ? null : value));
    }

    @Override
    public Shelf shelf() {
      throw new UnsupportedOperationException("the idle engine keeps no answers");
    }

    @Override
    public void trace(Consumer<String> statements) {}

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }
}
