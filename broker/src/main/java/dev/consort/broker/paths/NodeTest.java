package dev.consort.broker.paths;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a step asks of a node. A null part matches anything; a null kind, anything but an attribute.
 * The prefix is set only where the namespace is unknown and the message's own spelling decides.
 */
public record NodeTest(
    @Nullable NodeKind kind,
    @Nullable String namespace,
    @Nullable String prefix,
    @Nullable String local) {
  public static final NodeTest ANY_CHILD = of(null);

  /** Any node of a kind. */
  public static NodeTest of(@Nullable NodeKind kind) {
    return new NodeTest(kind, null, null, null);
  }

  public boolean matches(NodeKind nodeKind, NodeName name) {
    return (kind == null ? nodeKind != NodeKind.ATTRIBUTE : kind == nodeKind)
        && (local == null || local.equals(name.local()))
        && (namespace == null || namespace.equals(name.namespace()))
        && (prefix == null || prefix.equals(name.prefix()));
  }

  /** The test without its namespace, which would crowd out all else in a plan. */
  @Override
  public String toString() {
    if (kind != NodeKind.ELEMENT && kind != NodeKind.ATTRIBUTE) {
      return kind == null ? "node()" : kind.name().toLowerCase(Locale.ROOT) + "()";
    }
    return (kind == NodeKind.ATTRIBUTE ? "@" : "") + (local == null ? "*" : local);
  }
}
