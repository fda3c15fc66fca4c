package dev.consort.broker;

import dev.consort.broker.paths.PathAutomaton;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.plan.Optimization;
import dev.consort.broker.plan.QueryPlan;
import dev.consort.broker.plan.QueryPlanner;
import dev.consort.broker.syntax.QueryExpr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The plans in use, one for each query body, and the subscriptions that each path serves. */
final class Plans {
  /** A plan, and how many subscriptions have it. */
  static final class Entry {
    final QueryExpr body;
    final QueryPlan plan;
    final List<PathState> paths;
    int users;

    private Entry(QueryExpr body, QueryPlan plan) {
      this.body = body;
      this.plan = plan;
      this.paths = plan.paths().stream().distinct().toList();
    }
  }

  private final PathAutomaton automaton;
  private final BrokerOptions options;
  private final Map<QueryExpr, Entry> byBody = new HashMap<>();
  private final Map<PathState, Integer> pathUsers = new HashMap<>();

  Plans(PathAutomaton automaton, BrokerOptions options) {
    this.automaton = automaton;
    this.options = options;
  }

  Entry acquire(QueryExpr body) {
    Entry entry = byBody.get(body);
    if (entry == null) {
      entry =
          new Entry(
              body, new QueryPlanner(automaton, options.optimizations(), options.dtd()).plan(body));
      if (options.optimizations().contains(Optimization.SHARED_OPERATORS)) {
        byBody.put(body, entry);
      }
    }
    count(entry, 1);
    return entry;
  }

  void release(Entry entry) {
    count(entry, -1);
    if (entry.users == 0) {
      byBody.remove(entry.body);
      entry.plan.paths().forEach(automaton::release);
    }
  }

  int users(PathState path) {
    return pathUsers.getOrDefault(path, 0);
  }

  private void count(Entry entry, int change) {
    entry.users += change;
    for (PathState path : entry.paths) {
      pathUsers.merge(path, change, (old, more) -> old + more == 0 ? null : old + more);
    }
  }
}
