package dev.consort.broker.plan;

import dev.consort.broker.paths.PathState;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an expression's items before any message arrives.
 *
 * @param path the items are some of this path's stream, in order; null if that is not known
 * @param origin the items lie inside the node that this is bound to
 * @param single there is exactly one item
 * @param allUnder the items are all of the path's nodes under one node of this shorter path
 * @param constructed there may be constructed nodes, into which no path can lead
 */
record ItemShape(
    @Nullable PathState path,
    @Nullable Binding origin,
    boolean single,
    @Nullable PathState allUnder,
    boolean constructed) {

  static ItemShape unknown(boolean constructed) {
    return new ItemShape(null, null, false, null, constructed);
  }

  /** One of the items at a time. */
  ItemShape bound() {
    return new ItemShape(path, new Binding(origin), true, null, constructed);
  }

  /** Some of the items. */
  ItemShape filtered() {
    return new ItemShape(path, origin, false, null, constructed);
  }
}
