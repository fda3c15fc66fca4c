package dev.consort.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.costs.Pace;
import dev.consort.planner.equivalence.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EstimatorTest {
  private static final List<Type> TYPES = List.of(Type.INT);
  private static final Stratum VIEW =
      new Stratum.Single(new Node.Bag("v", TYPES, Terms.of("X :- a(X)")));

  private static Planner planner(
      long changed, Map<String, Pace> paces, Consumer<Situation> witness) {
    Statistics million = new Statistics(1_000_000, List.of(false));
    Situation situation =
        new Situation(
            List.of(new Stratum.Single(new Node.Source("a", TYPES)), VIEW),
            Map.of("a", million, "v", million),
            paces);
    situation.recordChange("a", new Delta(changed, changed), List.of(false));
    witness.accept(situation);
    return new Planner(
        new Traits(Set.of(Traits.Ability.CLOSURES), 1, 6, 250),
        Strategy.AUTO,
        situation,
        Optional.empty());
  }

  @Test
  void maintainsASmallChangeAndRecomputesALargeOne() {
    assertThat(planner(100, Map.of(), situation -> {}).plan(VIEW).method())
        .isEqualTo(Method.INCREMENTAL);
    assertThat(planner(900_000, Map.of(), situation -> {}).plan(VIEW).method())
        .isEqualTo(Method.RECOMPUTE);
  }

  @Test
  void choosesOtherwiseOnceARunHasBeenFarSlowerThanEstimated() {
    List<Situation> first = new ArrayList<>();
    Planner planner = planner(50_000, Map.of(), first::add);
    StratumPlan plan = planner.plan(VIEW);
    assertThat(plan.method()).isEqualTo(Method.INCREMENTAL);

    planner.learn(VIEW, plan, plan.method(), 3 * plan.estimate().recomputeMillis());

    Map<String, Pace> learnt = Map.of("v", first.get(0).pace("v"));
    assertThat(planner(50_000, learnt, situation -> {}).plan(VIEW).method())
        .isEqualTo(Method.RECOMPUTE);
    assertThat(planner(100, learnt, situation -> {}).plan(VIEW).method())
        .isEqualTo(Method.INCREMENTAL);
  }
}
