package dev.consort.project.sync;

import dev.consort.planner.Situation;
import dev.consort.project.catalog.NodeState;
import dev.consort.project.catalog.NodeStates;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.catalog.Stamp;
import dev.consort.project.catalog.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Makes the state that an update leads to. Unless the program was edited, it visits only the
 * touched nodes.
 */
final class NextState {
  private final Update update;
  private final Situation situation;
  private final State last;
  private final long mark = ThreadLocalRandom.current().nextLong() | 1;
  private final List<String> changed = new ArrayList<>();
  private final List<String> created = new ArrayList<>();

  NextState(Update update) {
    this.update = update;
    this.situation = update.situation();
    this.last = update.catalog().state();
  }

  State build(String programDigest) {
    Set<String> ties = update.outline().ties();
    NodeStates nodes = last.nodes();
    long openConflicts = last.openConflicts();
    if (update.isProgramEdited() || last.isFormatOne()) {
      Set<String> renamed = Set.copyOf(update.renaming().names().values());
      Map<String, NodeState> all = new LinkedHashMap<>();
      for (String node : update.outline().strata().nodes().keySet()) {
        all.put(node, visit(node, renamed.contains(node)));
      }
      nodes = NodeStates.of(all);
      openConflicts = ties.stream().mapToLong(situation::rows).sum();
    } else {
      for (String node : situation.touched()) {
        nodes = nodes.with(node, visit(node, false));
        if (ties.contains(node)) {
          openConflicts += situation.delta(node).inserted() - situation.delta(node).deleted();
        }
      }
    }
    Retirement retirement = update.retirement();
    var footprint =
        new State.Footprint(changed, created, retirement.relations(), retirement.renamed());
    Stalls stalls = StatusKeeping.stallsAfter(update);
    return update.isNewVersion()
        ? new State(
            last.version() + 1,
            mark,
            last.mark(),
            programDigest,
            openConflicts,
            footprint,
            nodes,
            stalls)
        : new State(
            last.version(),
            last.mark(),
            last.previousMark(),
            programDigest,
            openConflicts,
            footprint,
            nodes,
            stalls);
  }

  private NodeState visit(String node, boolean isRenamed) {
    if (situation.isCreated(node)
        || (isRenamed && update.retirement().renamed().containsValue(node))) {
      created.add(node);
    }
    NodeState old = last.nodes().get(node);
    // A query's result may differ after an upgrade, even where the rows that it read do not.
    boolean isNew = isRenamed || situation.isCreated(node) || update.catalog().isOutdated();
    Stamp stamp = old == null || isNew ? new Stamp(mark, mark) : old.stamp();
    if (situation.hasChange(node)) {
      changed.add(node);
      stamp = new Stamp(stamp.now(), mark);
    }
    return new NodeState(situation.statistics(node), situation.pace(node), stamp);
  }
}
