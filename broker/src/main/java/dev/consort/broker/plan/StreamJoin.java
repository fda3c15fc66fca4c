package dev.consort.broker.plan;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeBuffer;
import dev.consort.broker.values.NodeSlice;
import java.util.List;

/**
 * Joins bindings with the stream of a path that continues theirs. In a condition it serves as a
 * semijoin, and in a result as an outer join: a binding without partners gets the empty list.
 *
 * <p>A <em>merge</em> takes the slice of the last stream that lies inside each binding. That is
 * wrong if bindings nest, since a node inside one may have been reached from another. Then the join
 * follows the <em>tuples</em> through every step's stream, eliminating duplicates as it goes.
 *
 * @param route the states after the bindings' own
 */
record StreamJoin(Operator input, List<PathState> route, Method method, Role role, boolean share)
    implements Operator {

  /** How the join runs, and what allows it to. */
  enum Method {
    MERGE("merge"),
    /** There is one binding at a time, and depth tells which nodes are reached from it. */
    MERGE_BY_DEPTH("merge by depth"),
    MERGE_BY_DTD("merge, as the DTD allows"),
    TUPLES("by tuples, with duplicate elimination");

    private final String label;

    Method(String label) {
      this.label = label;
    }
  }

  private record Key(PathState end, int steps, int binding) {}

  @Override
  public List<Item> evaluate(PlanFrame frame) {
    NodeSlice bindings = NodeSlice.from(input.evaluate(frame), "XPTY0019");
    if (bindings.isEmpty()) {
      return bindings;
    }
    if (method == Method.MERGE || (method == Method.MERGE_BY_DTD && frame.keepsDtd)) {
      return merge(bindings, frame);
    }
    if (method == Method.MERGE_BY_DEPTH) {
      return mergeByDepth(bindings.id(0), frame);
    }
    return share && bindings.size() == 1
        ? frame.shared(new Key(end(), route.size(), bindings.id(0)), () -> follow(bindings, frame))
        : follow(bindings, frame);
  }

  private PathState end() {
    return route.get(route.size() - 1);
  }

  private NodeSlice inside(int binding, PlanFrame frame) {
    return frame.streams.of(end()).between(binding + 1, frame.message().end(binding));
  }

  private NodeSlice merge(NodeSlice bindings, PlanFrame frame) {
    if (bindings.size() == 1) {
      return inside(bindings.id(0), frame);
    }
    NodeBuffer joined = new NodeBuffer();
    for (int i = 0; i < bindings.size(); i++) {
      joined.addAll(inside(bindings.id(i), frame));
    }
    frame.spend((long) bindings.size() + joined.size());
    return joined.inOrder();
  }

  private NodeSlice mergeByDepth(int binding, PlanFrame frame) {
    NodeSlice inside = inside(binding, frame);
    boolean anyDepth = route.get(0).step().anyDepth();
    if (inside.isEmpty() || (anyDepth && route.size() == 1)) {
      return inside;
    }
    frame.spend(inside.size());
    int wanted = frame.message().depth(binding) + route.size();
    NodeBuffer joined = new NodeBuffer();
    for (int i = 0; i < inside.size(); i++) {
      int depth = frame.message().depth(inside.id(i));
      if (depth == wanted || (anyDepth && depth > wanted)) {
        joined.add(inside.id(i));
      }
    }
    return joined.inOrder();
  }

  private NodeSlice follow(NodeSlice bindings, PlanFrame frame) {
    NodeSlice reached = bindings;
    for (PathState state : route) {
      reached = extend(reached, frame.streams.of(state), state.step().anyDepth(), frame);
    }
    return reached;
  }

  /** The nodes of a stream that are one step on from any of those reached, each once. */
  private static NodeSlice extend(
      NodeSlice reached, NodeSlice stream, boolean anyDepth, PlanFrame frame) {
    Message message = frame.message();
    NodeBuffer next = new NodeBuffer();
    int coveredUntil = 0;
    for (int i = 0; i < reached.size(); i++) {
      if (reached.id(i) < coveredUntil) {
        continue;
      }
      coveredUntil = message.end(reached.id(i));
      NodeSlice inside = stream.between(reached.id(i) + 1, coveredUntil);
      frame.spend(inside.size());
      for (int j = 0; j < inside.size(); j++) {
        int parent = message.parent(inside.id(j));
        if (anyDepth || reached.anyBetween(parent, parent + 1)) {
          next.add(inside.id(j));
        }
      }
    }
    frame.spend(reached.size());
    return next.inOrder();
  }

  @Override
  public void describe(Outline outline) {
    outline.add(role.join() + " with stream " + end() + " (" + method.label + ")", input);
  }
}
