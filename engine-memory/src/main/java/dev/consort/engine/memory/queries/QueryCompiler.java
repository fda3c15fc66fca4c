package dev.consort.engine.memory.queries;

import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.memory.joins.CompiledTerm;
import dev.consort.engine.memory.joins.Resolver;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.joins.VectorPool;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Turns queries into producers over one space's tables.
 *
 * @param groups compiles the queries that group rows, whose inputs it hands back to this compiler
 */
public record QueryCompiler(TableSpace space, VectorPool batches, Groups groups) {
  /** The part of a compiler that knows aggregates, windows and cuts. */
  public interface Groups {
    Producer compile(GroupedQuery query, Resolver tables, QueryCompiler queries);
  }

  public Producer compile(Query query) {
    return compile(query, space::ref);
  }

  public Producer compile(Query query, Resolver tables) {
    if (query instanceof Query.Sum sum) {
      return new SumProducer(sum, tables, space, batches);
    } else if (query instanceof Query.With with) {
      return with(with, tables);
    } else if (query instanceof Query.Limited limited) {
      return limited.query() instanceof Query.Sorted sorted
          ? sorted(sorted, limited.rows(), tables)
          : new LimitedProducer(compile(limited.query(), tables), limited.rows());
    } else if (query instanceof Query.Sorted sorted) {
      return sorted(sorted, Long.MAX_VALUE, tables);
    } else if (query instanceof Query.Sampled sampled) {
      return sampled(sampled, tables.ref(sampled.table()));
    } else if (query instanceof GroupedQuery grouped) {
      return groups.compile(grouped, tables, this);
    }
    throw new IllegalArgumentException("the traits rule out " + query);
  }

  /** For a sink that changes a table: a query that reads that table is run to its end first. */
  public Producer compileToChange(Table changed, Query query) {
    Set<Table> read = new HashSet<>();
    Producer rows =
        compile(
            query,
            table -> {
              read.add(table);
              return space.ref(table);
            });
    int width = query.types().size();
    return read.contains(changed) ? sink -> RowBuffer.stream(rows.toStore(width), sink) : rows;
  }

  public CompiledTerm join(Term term, Resolver tables) {
    return new CompiledTerm(term, false, tables, space, batches);
  }

  private Producer sorted(Query.Sorted sorted, long most, Resolver tables) {
    Producer input = compile(sorted.query(), tables);
    return new SortedProducer(
        input, Coding.of(sorted.types()), sorted.order(), most, space.dictionary());
  }

  private Producer with(Query.With with, Resolver tables) {
    TableRef local = space.local();
    Producer definition = compile(with.definition(), tables);
    Producer body = compile(with.body(), tables.with(with.name(), local));
    int width = with.definition().types().size();
    return new Producer() {
      @Override
      public void run(RowSink sink) {
        local.set(definition.toStore(width));
        body.run(sink);
        local.set(null);
      }

      @Override
      public RowStore toStore(int columns) {
        local.set(definition.toStore(width));
        RowStore rows = body.toStore(columns);
        local.set(null);
        return rows;
      }
    };
  }

  /** The gaps between the rows that it takes are random, so it visits no others. */
  private Producer sampled(Query.Sampled sampled, TableRef table) {
    return sink -> {
      RowBuffer out = new RowBuffer(1, sink);
      SplittableRandom random = new SplittableRandom(0);
      double perRow = Math.log1p(-Math.min(1, sampled.share()));
      for (double place = -1; ; ) {
        place += 1 + Math.floor(Math.log1p(-random.nextDouble()) / perRow);
        if (!(place < table.size())) {
          break;
        }
        RowStore rows = table.rows();
        int row = (int) place;
        if (RowStore.isAlive(rows.diedAt(row), space.stamp())) {
          out.add(rows.page(row), rows.offset(row) + sampled.column(), 1);
        }
      }
      out.flush();
    };
  }
}
