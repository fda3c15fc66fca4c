package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import org.jspecify.annotations.Nullable;

/** JSON, as {@link JsonDocument}. */
public enum JsonDomain implements Domain {
  /** The type {@code json}, which keeps its text. It sorts by that, and users cannot compare it. */
  AS_WRITTEN,
  /** The type {@code jsonb}. */
  NORMAL;

  @Override
  public JsonDocument parse(String text) {
    JsonDocument normal = JsonParts.normal(text, number -> number);
    return this == NORMAL ? normal : new JsonDocument(text);
  }

  @Override
  public JsonDocument restore(String exactText) {
    return new JsonDocument(exactText);
  }

  @Override
  public Class<?> javaClass() {
    return JsonDocument.class;
  }

  @Override
  public Object zero() {
    return new JsonDocument("null");
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof JsonDocument || value instanceof String
        ? Domain.orNull(() -> parse(value.toString()))
        : null;
  }

  @Override
  public Object canonical(Object value) {
    String text = print(value);
    return this == NORMAL && text.indexOf('.') >= 0
        ? JsonParts.normal(text, NumericDomain::trimmed)
        : value;
  }

  @Override
  public int compare(Object left, Object right) {
    return this == NORMAL
        ? OrderKeys.compare(left, right, Type.JSONB)
        : TextDomain.INSTANCE.compare(print(left), print(right));
  }
}
