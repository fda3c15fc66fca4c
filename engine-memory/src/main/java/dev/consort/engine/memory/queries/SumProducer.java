package dev.consort.engine.memory.queries;

import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.memory.joins.CompiledTerm;
import dev.consort.engine.memory.joins.Resolver;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.joins.VectorPool;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableSpace;

/** A sum of terms, in each of its forms. */
final class SumProducer implements Producer {
  private final Query.Form form;
  private final int width;
  private final Coding[] codings;
  private final TableSpace space;
  private final CompiledTerm[] joins;
  private final boolean nets;

  SumProducer(Query.Sum sum, Resolver tables, TableSpace space, VectorPool batches) {
    this.form = sum.form();
    this.width = sum.types().size();
    this.codings = Coding.of(sum.types());
    this.space = space;
    boolean talliesByHead = form == Query.Form.RANKED || form == Query.Form.TALLIED;
    this.joins = new CompiledTerm[sum.terms().size()];
    boolean weighsOne = true;
    for (int index = 0; index < joins.length; index++) {
      Term term = sum.terms().get(index);
      joins[index] = new CompiledTerm(term, talliesByHead, tables, space, batches);
      weighsOne &= term.coefficient() == 1 && term.isPositive();
    }
    this.nets =
        switch (form) {
          case NET, RANKED -> true;
          case COPIES -> !weighsOne;
          case WEIGHTED, TALLIED -> false;
        };
  }

  @Override
  public void run(RowSink sink) {
    if (!nets) {
      feed(sink);
    } else if (form == Query.Form.COPIES) {
      copies(net(), sink);
    } else {
      RowBuffer.stream(net(), sink);
    }
  }

  @Override
  public RowStore toStore(int columns) {
    return nets && form != Query.Form.COPIES ? net() : Producer.super.toStore(columns);
  }

  private void feed(RowSink sink) {
    for (CompiledTerm join : joins) {
      join.run(sink);
    }
  }

  private RowStore net() {
    for (CompiledTerm join : joins) {
      if (!join.isEmpty()) {
        Netting netting = new Netting(codings.length, form == Query.Form.RANKED, space.probes());
        feed(netting);
        return netting.finish();
      }
    }
    return new RowStore(width);
  }

  private void copies(RowStore netted, RowSink sink) {
    RowBuffer out = new RowBuffer(width, sink);
    for (int row = 0; row < netted.size(); row++) {
      for (long copy = netted.diedAt(row) == 0 ? netted.tally(row) : 0; copy > 0; copy--) {
        out.add(netted.page(row), netted.offset(row), 1);
      }
    }
    out.flush();
  }
}
