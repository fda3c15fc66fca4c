package dev.consort.algebra.values;

import java.io.Serializable;

/**
 * A value of {@code json} or {@code jsonb}.
 *
 * @param text as it was written or, for {@code jsonb}, as PostgreSQL prints it
 */
public record JsonDocument(String text) implements Serializable {
  /** As {@code jsonb_typeof} names it. */
  public String kind() {
    int start = 0;
    while (text.charAt(start) <= ' ') {
      start++;
    }
    return switch (text.charAt(start)) {
      case '{' -> "object";
      case '[' -> "array";
      case '"' -> "string";
      case 't', 'f' -> "boolean";
      case 'n' -> "null";
      default -> "number";
    };
  }

  public boolean isObject() {
    return kind().equals("object");
  }

  public boolean isArray() {
    return kind().equals("array");
  }

  @Override
  public String toString() {
    return text;
  }
}
