package dev.consort.broker.paths;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The automaton made deterministic as messages need it, so that a node costs one lookup however
 * many paths there are. What it has worked out is a cache with a cap, private to one thread.
 */
public final class LazyDfa {
  private static final int MOST_CACHED_ENTRIES = 1 << 19;
  private static final int ENTRIES_PER_TRANSITION = 8;

  /** The paths that end at a node, and those above it whose next step is at any depth. */
  private record Members(List<PathState> ending, List<PathState> looping) {}

  /** A set of the automaton's states. */
  public static final class State {
    private final Members members;
    private final Map<NodeName, State> elements = new HashMap<>();
    private final Map<NodeName, State> attributes = new HashMap<>();
    private @Nullable State text;

    /** The ids of the paths that end here. */
    final int[] matches;

    /** Whether no path can match anything inside a node that has this state. */
    final boolean exhausted;

    private State(Members members) {
      this.members = members;
      matches = members.ending.stream().mapToInt(PathState::id).toArray();
      exhausted =
          members.looping.isEmpty() && members.ending.stream().allMatch(s -> s.next.isEmpty());
    }

    public boolean ends(PathState path) {
      return members.ending.contains(path);
    }

    private void forgetTransitions() {
      elements.clear();
      attributes.clear();
      text = null;
    }
  }

  private final PathAutomaton automaton;
  private final Map<Members, State> states = new HashMap<>();
  private long version = -1;
  private int entries;

  public LazyDfa(PathAutomaton automaton) {
    this.automaton = automaton;
  }

  /** The state at a document node. */
  public State start() {
    if (version != automaton.version()) {
      version = automaton.version();
      forget();
    }
    return intern(new Members(List.of(automaton.root()), List.of()));
  }

  /** The state at a child or attribute of a node whose state is {@code from}. */
  public State next(State from, NodeKind kind, NodeName name) {
    if (kind == NodeKind.TEXT) {
      State next = from.text == null ? compute(from, kind, name) : from.text;
      from.text = next;
      return next;
    }
    if (kind != NodeKind.ELEMENT && kind != NodeKind.ATTRIBUTE) {
      return compute(from, kind, name);
    }
    Map<NodeName, State> known = kind == NodeKind.ELEMENT ? from.elements : from.attributes;
    State next = known.get(name);
    if (next == null) {
      next = compute(from, kind, name);
      known.put(name, next);
    }
    return next;
  }

  private State compute(State from, NodeKind kind, NodeName name) {
    if (entries > MOST_CACHED_ENTRIES) {
      forget();
    }
    entries += ENTRIES_PER_TRANSITION;
    // A state that outlived the cache must be in it again, or its transitions would escape the cap.
    states.putIfAbsent(from.members, from);
    Set<PathState> looping = new TreeSet<>(Comparator.comparingInt(PathState::id));
    Set<PathState> ending = new TreeSet<>(Comparator.comparingInt(PathState::id));
    looping.addAll(from.members.looping);
    for (PathState state : from.members.ending) {
      follow(state, false, kind, name, ending);
      if (state.loops > 0) {
        looping.add(state);
      }
    }
    for (PathState state : looping) {
      follow(state, true, kind, name, ending);
    }
    return intern(
        new Members(
            List.copyOf(ending), kind == NodeKind.ELEMENT ? List.copyOf(looping) : List.of()));
  }

  private static void follow(
      PathState from, boolean anyDepth, NodeKind kind, NodeName name, Set<PathState> reached) {
    for (String local : List.of(name.local(), "")) {
      for (PathState next : from.next.getOrDefault(local, Map.of()).values()) {
        if (next.step().anyDepth() == anyDepth && next.step().test().matches(kind, name)) {
          reached.add(next);
        }
      }
    }
  }

  private State intern(Members members) {
    State state = states.get(members);
    if (state == null) {
      state = new State(members);
      states.put(members, state);
      entries += members.ending.size() + members.looping.size();
    }
    return state;
  }

  private void forget() {
    states.values().forEach(State::forgetTransitions);
    states.clear();
    entries = 0;
  }
}
