package dev.consort.engine.memory.steps;

import dev.consort.algebra.plan.Step;
import dev.consort.engine.memory.queries.Appender;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;

/** Turns the steps that read or write rows into actions on one space's tables. */
final class StepCompiler {
  private StepCompiler() {}

  static Runnable compile(Step step, QueryCompiler queries) {
    TableSpace space = queries.space();
    if (step instanceof Step.Compute compute) {
      TableRef target = space.ref(compute.target());
      Producer rows = queries.compile(compute.query());
      int width = compute.query().types().size();
      return () -> target.set(rows.toStore(width));
    } else if (step instanceof Step.Append append) {
      return append(append, queries);
    } else if (step instanceof Step.Remove remove) {
      return Removal.of(remove.target(), remove.keys(), remove.match(), null, queries);
    } else if (step instanceof Step.Take take) {
      return Removal.of(take.target(), take.keys(), take.match(), take.taken(), queries);
    } else if (step instanceof Step.Apply apply) {
      return new BagChange(apply, space);
    } else if (step instanceof Step.Recount recount) {
      return new SetChange(recount, queries);
    } else if (step instanceof Step.Replace replace) {
      TableRef target = space.ref(replace.target());
      TableRef source = space.ref(replace.source());
      return () -> {
        target.takeFrom(source);
        target.cluster();
      };
    } else if (step instanceof Step.Drop drop) {
      TableRef table = space.ref(drop.table());
      return () -> table.set(null);
    }
    throw new IllegalArgumentException("not a step on rows: " + step);
  }

  private static Runnable append(Step.Append append, QueryCompiler queries) {
    TableRef target = queries.space().ref(append.target());
    Producer rows = queries.compileToChange(append.target(), append.query());
    int width = append.query().types().size();
    return () -> rows.run(new Appender(target.toChange(width)));
  }
}
