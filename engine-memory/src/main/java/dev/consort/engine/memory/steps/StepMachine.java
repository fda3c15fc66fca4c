package dev.consort.engine.memory.steps;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.groups.GroupCompiler;
import dev.consort.engine.memory.joins.VectorPool;
import dev.consort.engine.memory.queries.Appender;
import dev.consort.engine.memory.queries.Netting;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.queries.ValueBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.IntList;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import dev.consort.engine.sql.ControlFlow;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs steps and queries on one space's tables. The writer's lives as long as its space does. */
public final class StepMachine {
  private final TableSpace space;
  private final CompiledCache<Step, Runnable> actions;
  private final CompiledCache<Query, Producer> producers;
  private final ControlFlow flow;
  private @Nullable Consumer<String> trace;

  public StepMachine(TableSpace space) {
    this.space = space;
    QueryCompiler queries = new QueryCompiler(space, new VectorPool(), new GroupCompiler());
    this.actions = new CompiledCache<>(step -> StepCompiler.compile(step, queries));
    this.producers = new CompiledCache<>(queries::compile);
    this.flow = new ControlFlow(table -> space.ref(table).live(), this::perform);
  }

  public TableSpace space() {
    return space;
  }

  /** Has each later step described to a listener before it runs. */
  public void trace(@Nullable Consumer<String> listener) {
    trace = listener;
  }

  public boolean run(List<Step> steps) {
    return flow.run(steps);
  }

  private void perform(Step step) {
    if (trace != null) {
      trace.accept(StepText.of(step));
    }
    actions.get(step).run();
  }

  /** Applies a change, and gives the copies that it deleted. If too few, they go to a table. */
  public long apply(Step.Apply apply, Table removed) {
    if (trace != null) {
      trace.accept(StepText.of(apply));
    }
    IntList deleted = ((BagChange) actions.get(apply)).apply();
    if (deleted.size() < measure(apply.change()).deleted()) {
      RowStore bag = space.ref(apply.bag()).rows();
      RowStore copies = new RowStore(apply.types().size());
      for (int each = 0; each < deleted.size(); each++) {
        copies.appendCopy(bag, deleted.get(each), 1);
      }
      space.ref(removed).set(copies);
    }
    return deleted.size();
  }

  public Delta measure(Table change) {
    TableRef table = space.ref(change);
    long inserted = 0;
    long deleted = 0;
    for (int row = 0, size = table.size(); row < size; row++) {
      RowStore rows = table.rows();
      long weight = RowStore.isAlive(rows.diedAt(row), space.stamp()) ? rows.tally(row) : 0;
      inserted += Math.max(weight, 0);
      deleted -= Math.min(weight, 0);
    }
    return new Delta(inserted, deleted);
  }

  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    Coding[] codings = Coding.of(query.types());
    ValueDictionary dictionary = space.dictionary();
    int width = codings.length + (query.hasTally() ? 1 : 0);
    producers
        .get(query)
        .run(
            (columns, tallies, count) -> {
              for (int at = 0; at < count; at++) {
                @Nullable Object[] row = new Object[width];
                for (int column = 0; column < codings.length; column++) {
                  row[column] = codings[column].decode(columns[column][at], dictionary);
                }
                if (width > codings.length) {
                  row[codings.length] = tallies[at];
                }
                rows.accept(row);
              }
            });
  }

  public void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    Appender appender = new Appender(space.ref(table).toChange(types.size()));
    ValueBuffer buffer = new ValueBuffer(Coding.of(types), Probes.VECTOR, space, appender);
    rows.accept(row -> buffer.add(row, 1));
    buffer.flush();
  }

  /** Makes a table hold the net sum of rows whose weights follow their columns. */
  public void writeChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    Coding[] codings = Coding.of(types);
    Netting netting = new Netting(codings.length, false, space.probes());
    ValueBuffer buffer = new ValueBuffer(codings, rows.size(), space, netting);
    for (@Nullable Object[] row : rows) {
      long weight = (Long) Objects.requireNonNull(row[codings.length]);
      buffer.add(row, weight);
    }
    buffer.flush();
    space.ref(change).set(netting.finish());
  }
}
