package dev.consort.broker.paths;

import dev.consort.broker.message.Message;
import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * For each path, the nodes of one message that it matches, in document order.
 *
 * <p>These are the path tuples, held column by column: a tuple of {@code //a//b} is a node from the
 * stream of {@code //a} with one from the stream of {@code //a//b} inside it. Writing the tuples
 * out would take a row for every route to a node. One thread owns the streams, and reuses them.
 */
public final class PathStreams {
  private static final int LARGEST_KEPT_STREAM = 1 << 12;

  private final PathAutomaton automaton;
  private final LazyDfa dfa;
  private final NodeBuffer matchedPaths = new NodeBuffer();
  private @Nullable NodeBuffer[] streams = new NodeBuffer[0];
  private LazyDfa.State[] statesByDepth = new LazyDfa.State[16];

  public PathStreams(PathAutomaton automaton) {
    this.automaton = automaton;
    this.dfa = new LazyDfa(automaton);
  }

  /** Runs the automaton over a message, in place of the last one. */
  public void fill(Message message) {
    clear();
    statesByDepth[0] = dfa.start();
    record(0, statesByDepth[0]);
    int node = 1;
    while (node < message.size()) {
      int depth = message.depth(node);
      LazyDfa.State state =
          dfa.next(statesByDepth[depth - 1], message.kind(node), message.name(node));
      record(node, state);
      if (state.exhausted) {
        node = message.end(node);
      } else {
        if (depth == statesByDepth.length) {
          statesByDepth = Arrays.copyOf(statesByDepth, depth * 2);
        }
        statesByDepth[depth] = state;
        node++;
      }
    }
  }

  public NodeSlice of(PathState path) {
    NodeBuffer stream = streams[path.id];
    return stream == null ? NodeSlice.EMPTY : stream.inOrder();
  }

  /** Gives the id of each path that matched something. */
  public void forEachMatchedPath(IntConsumer action) {
    NodeSlice ids = matchedPaths.inOrder();
    for (int i = 0; i < ids.size(); i++) {
      action.accept(ids.id(i));
    }
  }

  private void record(int node, LazyDfa.State state) {
    for (int path : state.matches) {
      NodeBuffer stream = streams[path];
      if (stream == null) {
        stream = new NodeBuffer();
        streams[path] = stream;
      }
      if (stream.size() == 0) {
        matchedPaths.add(path);
      }
      stream.add(node);
    }
  }

  private void clear() {
    forEachMatchedPath(
        path -> {
          NodeBuffer stream = Objects.requireNonNull(streams[path]);
          streams[path] = stream.size() > LARGEST_KEPT_STREAM ? null : stream;
          stream.clear();
        });
    matchedPaths.clear();
    if (streams.length < automaton.idLimit()) {
      streams = Arrays.copyOf(streams, automaton.idLimit() * 2);
    }
  }
}
