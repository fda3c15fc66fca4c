package dev.consort.wire.execution;

import dev.consort.wire.statements.QueryText;
import dev.consort.wire.types.WireType;
import org.jspecify.annotations.Nullable;

/**
 * The value of one parameter.
 *
 * @param type null if neither the client nor the statement tells it
 */
public record Argument(@Nullable WireType type, @Nullable String text) {
  /** A quoted literal with no cast takes whatever type its place needs. */
  String sql() {
    String value = text == null ? "NULL" : QueryText.literal(text);
    return type == null || isText() ? value : "CAST(" + value + " AS " + type.castName() + ")";
  }

  boolean isText() {
    return type == null || (!type.isArray() && type.base().isString());
  }
}
