package dev.consort.broker.plan;

import org.jspecify.annotations.Nullable;

/**
 * A variable of {@code for}, or a context item: one node at a time. Nodes reached by steps down
 * from it lie inside it, and inside the binding that it came down from in turn.
 */
final class Binding {
  private final @Nullable Binding origin;

  Binding(@Nullable Binding origin) {
    this.origin = origin;
  }

  boolean isInside(Binding other) {
    return this == other || (origin != null && origin.isInside(other));
  }
}
