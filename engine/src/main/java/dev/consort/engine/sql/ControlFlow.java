package dev.consort.engine.sql;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.plan.Step;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Follows a plan's loops and choices.
 *
 * @param sizes how many rows a scratch table has
 * @param perform runs a step that reads or writes rows
 */
public record ControlFlow(ToLongFunction<Table> sizes, Consumer<Step> perform) {
  /** Returns false if a loop's bound ended the plan. */
  public boolean run(List<Step> steps) {
    for (Step step : steps) {
      if (!run(step)) {
        return false;
      }
    }
    return true;
  }

  private boolean run(Step step) {
    Cancellation.current().check();
    if (step instanceof Step.Loop loop) {
      return loop(loop);
    } else if (step instanceof Step.Choose choose) {
      boolean isSmall = sizes.applyAsLong(choose.table()) <= choose.atMost();
      return run(isSmall ? choose.then() : choose.otherwise());
    } else if (step instanceof Step.Fail fail) {
      throw fail.problem().exception();
    }
    perform.accept(step);
    return true;
  }

  private boolean loop(Step.Loop loop) {
    long rounds = 0;
    long rows = 0;
    for (long frontier = frontier(loop); frontier > 0; frontier = frontier(loop)) {
      rows += frontier;
      Step.Bound bound = loop.bound();
      if (bound != null && (rounds++ > bound.rounds() || rows > bound.rows())) {
        run(bound.instead());
        return false;
      }
      if (!run(loop.body())) {
        return false;
      }
    }
    return true;
  }

  private long frontier(Step.Loop loop) {
    return loop.frontiers().stream().mapToLong(sizes).sum();
  }
}
