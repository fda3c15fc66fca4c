package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import org.jspecify.annotations.Nullable;

/** The values of an enum, or of a foreign type, as {@code String}. */
record LabelDomain(Type type) implements Domain {
  @Override
  public String parse(String text) {
    if (admit(text) == null) {
      throw WrittenForm.invalid(text, type);
    }
    return text;
  }

  @Override
  public String restore(String exactText) {
    return exactText;
  }

  @Override
  public Class<?> javaClass() {
    return String.class;
  }

  @Override
  public Object zero() {
    return type.labels().isEmpty() ? "" : type.labels().get(0);
  }

  @Override
  public @Nullable Object admit(Object value) {
    return type.kind() == Type.Kind.FOREIGN || type.labels().contains(value)
        ? TextDomain.INSTANCE.admit(value)
        : null;
  }

  @Override
  public int compare(Object left, Object right) {
    int sign = Integer.compare(type.labels().indexOf(left), type.labels().indexOf(right));
    return sign != 0 ? sign : TextDomain.INSTANCE.compare(left, right);
  }
}
