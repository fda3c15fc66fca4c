package dev.consort.broker;

import dev.consort.broker.index.Condition;
import dev.consort.broker.index.SubscriptionIndex;
import dev.consort.broker.index.Watch;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.saxon.SaxonQuery;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.OutputMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query as the broker holds it. */
abstract sealed class Subscription extends Watch {
  final String id;
  final OutputMethod method;

  private Subscription(
      String id,
      long order,
      OutputMethod method,
      List<Condition> conditions,
      List<List<Integer>> guards) {
    super(order, conditions, guards);
    this.id = id;
    this.method = method;
  }

  /** One that the shared engine answers: a plan, and the constants to run it with. */
  static final class Shared extends Subscription {
    final Plans.Entry entry;
    final List<Atomic> constants;

    Shared(String id, long order, Plans.Entry entry, ParsedQuery query, SubscriptionIndex index) {
      super(
          id,
          order,
          query.method(),
          entry.plan.acquireConditions(index, query.constants()),
          entry.plan.guards());
      this.entry = entry;
      this.constants = query.constants();
    }

    @Override
    protected @Nullable PathState holderOf(int one, int other) {
      return entry.plan.holderOf(one, other);
    }

    SubscriptionPlan explain(Plans plans) {
      List<List<Integer>> guards = entry.plan.guards();
      return new SubscriptionPlan.Shared(
          entry.users - 1,
          guards.isEmpty(),
          parts(trigger()),
          guards.stream().filter(guard -> !guard.equals(trigger())).map(this::parts).toList(),
          entry.paths.stream()
              .map(path -> new SubscriptionPlan.Part(path.toString(), plans.users(path) - 1))
              .toList(),
          entry.plan.describe(constants));
    }

    private List<SubscriptionPlan.Part> parts(List<Integer> guard) {
      return guard.stream()
          .map(
              number ->
                  new SubscriptionPlan.Part(
                      entry.plan.describeCondition(number, constants),
                      condition(number).users() - 1))
          .toList();
    }
  }

  /** One that Saxon runs. */
  static final class BySaxon extends Subscription {
    final SaxonQuery query;
    final String construct;

    BySaxon(String id, long order, SaxonQuery query, String construct) {
      super(id, order, query.method(), List.of(), List.of());
      this.query = query;
      this.construct = construct;
    }
  }
}
