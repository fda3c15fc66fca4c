package dev.consort.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.equivalence.Terms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KnownPlansTest {
  private static final List<Type> TYPES = List.of(Type.INT);
  private static final Traits SLOW = new Traits(Set.of(Traits.Ability.CLOSURES), 1, 6, 250);
  private static final Stratum VIEW =
      new Stratum.Single(new Node.Distinct("v", TYPES, Terms.of("X :- a(X), b(X)")));

  private final Strata strata = new Strata(List.of(source("a"), source("b"), source("c"), VIEW));

  private static Stratum source(String name) {
    return new Stratum.Single(new Node.Source(name, TYPES));
  }

  private StratumPlan plan(Traits traits, long rows, String changed, long size, boolean isNull) {
    Statistics each = new Statistics(rows, List.of(false));
    var situation = new Situation(strata, Map.of("a", each, "b", each, "v", each), Map.of());
    situation.recordChange(changed, new Delta(size, size), List.of(isNull));
    return new Planner(traits, Strategy.AUTO, situation, Optional.empty()).plan(VIEW);
  }

  @Test
  void aLikeChangeGetsTheVerySameStepsAndItsOwnEstimate() {
    StratumPlan first = plan(SLOW, 1_000_000, "a", 1, false);
    StratumPlan second = plan(SLOW, 1_000_007, "a", 500, false);
    assertThat(second.steps()).isSameAs(first.steps());
    assertThat(second.estimate().incrementalMillis())
        .isGreaterThan(first.estimate().incrementalMillis());
  }

  @Test
  void anotherInputOrAFirstNullGetsOtherSteps() {
    List<Step> first = plan(SLOW, 1000, "a", 1, false).steps();
    assertThat(plan(SLOW, 1000, "b", 1, false).steps()).isNotEqualTo(first);
    assertThat(plan(SLOW, 1000, "a", 1, true).steps()).isNotSameAs(first);
    assertThat(plan(SLOW, 1000, "a", 1, false).steps()).isSameAs(first);
  }

  @Test
  void theStrategyIsChosenAnewEachTime() {
    assertThat(plan(SLOW, 1_000_000, "a", 900_000, false).method()).isEqualTo(Method.RECOMPUTE);
    assertThat(plan(SLOW, 1_000_000, "a", 1, false).method()).isEqualTo(Method.INCREMENTAL);
  }

  @Test
  void aQuickEngineRebuildsToSaveLessThanASlowOneWouldNotice() {
    Traits quick = new Traits(Set.of(Traits.Ability.INDEXES), 0.0001, 4, 50);
    assertThat(plan(quick, 20_000, "a", 15_000, false).method()).isEqualTo(Method.RECOMPUTE);
    assertThat(plan(quick, 20_000, "a", 10, false).method()).isEqualTo(Method.INCREMENTAL);
    assertThat(plan(quick, 10, "a", 10, false).method()).isEqualTo(Method.INCREMENTAL);
  }

  @Test
  void theQueueHoldsOnlyWhatAChangeReaches() {
    var queue = new StratumQueue(strata);
    queue.addReadersOf("c");
    assertThat(queue.next()).isNull();
    queue.addReadersOf("a");
    queue.addReadersOf("b");
    assertThat(queue.next().stratum()).isSameAs(VIEW);
    assertThat(queue.next()).isNull();
  }
}
