package dev.consort.broker.paths;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A state of the automaton, which stands for one path from the root, without predicates. */
public final class PathState {
  final int id;
  private final @Nullable PathState parent;
  private final PathStep step;
  private final int length;

  /** The next steps, filed by the local name that they ask for, and under "" if any will do. */
  final Map<String, Map<PathStep, PathState>> next = new LinkedHashMap<>(2);

  /** How many of the next steps are at any depth. While there are some, this state loops. */
  int loops;

  /** How many plans and next states need this one. */
  int holders;

  PathState(int id, @Nullable PathState parent, PathStep step) {
    this.id = id;
    this.parent = parent;
    this.step = step;
    this.length = parent == null ? 0 : parent.length + 1;
  }

  /** A small number, which another state may take once this one is released. */
  public int id() {
    return id;
  }

  public boolean isRoot() {
    return parent == null;
  }

  public PathState parent() {
    return Objects.requireNonNull(parent, "the root has no parent");
  }

  /** The number of steps in the path. */
  public int length() {
    return length;
  }

  /** The last step of the path. */
  public PathStep step() {
    return step;
  }

  /** The states after {@code ancestor}, down to this one. */
  public List<PathState> below(PathState ancestor) {
    List<PathState> states = new ArrayList<>();
    for (PathState state = this; state != ancestor; state = state.parent()) {
      states.add(0, state);
    }
    return states;
  }

  public boolean startsWith(PathState prefix) {
    return this == prefix || (parent != null && parent.startsWith(prefix));
  }

  /** Whether the path's nodes all lie at one depth, so that none is inside another. */
  public boolean hasFixedDepth() {
    return parent == null || (!step.anyDepth() && parent.hasFixedDepth());
  }

  @Override
  public String toString() {
    return parent == null ? "/" : (parent.isRoot() ? "" : parent.toString()) + step;
  }
}
