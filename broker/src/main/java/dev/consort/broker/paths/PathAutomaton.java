package dev.consort.broker.paths;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The paths of all subscriptions as one nondeterministic automaton, in which paths that begin alike
 * share states. Adding or releasing a path touches that path's states alone. The owner keeps
 * changes apart from runs.
 */
public final class PathAutomaton {
  private final PathState root = new PathState(0, null, new PathStep(false, NodeTest.ANY_CHILD));
  private final Deque<Integer> freeIds = new ArrayDeque<>();
  private int idLimit = 1;
  private long version;

  public PathState root() {
    return root;
  }

  /** The state one step on from another. The caller holds it until it calls {@link #release}. */
  public PathState acquire(PathState from, PathStep step) {
    Map<PathStep, PathState> alike =
        from.next.computeIfAbsent(fileName(step), name -> new LinkedHashMap<>(2));
    PathState state = alike.get(step);
    if (state == null) {
      state = new PathState(freeIds.isEmpty() ? idLimit++ : freeIds.pop(), from, step);
      alike.put(step, state);
      from.holders++;
      from.loops += step.anyDepth() ? 1 : 0;
      version++;
    }
    state.holders++;
    return state;
  }

  public void release(PathState state) {
    if (--state.holders > 0 || state.isRoot()) {
      return;
    }
    PathState parent = state.parent();
    parent.next.computeIfPresent(
        fileName(state.step()),
        (name, alike) -> {
          alike.remove(state.step());
          return alike.isEmpty() ? null : alike;
        });
    parent.loops -= state.step().anyDepth() ? 1 : 0;
    freeIds.push(state.id);
    version++;
    release(parent);
  }

  /** The number of states, the root aside. */
  public int size() {
    return idLimit - 1 - freeIds.size();
  }

  int idLimit() {
    return idLimit;
  }

  long version() {
    return version;
  }

  private static String fileName(PathStep step) {
    return Objects.requireNonNullElse(step.test().local(), "");
  }
}
