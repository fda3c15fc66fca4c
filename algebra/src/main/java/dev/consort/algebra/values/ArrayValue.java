package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A value of an array type: a list that cannot be changed, and may hold nulls. */
public final class ArrayValue extends AbstractList<@Nullable Object>
    implements RandomAccess, Serializable {
  private static final long serialVersionUID = 1;

  private final Type type;
  private final @Nullable Object[] elements;

  /** The elements must be values of the array type's element. */
  public ArrayValue(Type type, List<? extends @Nullable Object> elements) {
    this.type = type;
    this.elements = elements.toArray();
  }

  /** The array of what a function makes of each value, or null if it refuses one with a null. */
  public static @Nullable ArrayValue admitting(
      Type type, List<?> values, java.util.function.Function<Object, @Nullable Object> admit) {
    List<@Nullable Object> admitted = new ArrayList<>();
    for (Object value : values) {
      Object element = value == null ? null : admit.apply(value);
      if (value != null && element == null) {
        return null;
      }
      admitted.add(element);
    }
    return new ArrayValue(type, admitted);
  }

  public Type type() {
    return type;
  }

  /** An array of some type, with each element that is not null converted. */
  public ArrayValue map(Type to, java.util.function.Function<Object, @Nullable Object> convert) {
    List<@Nullable Object> converted = new ArrayList<>(elements.length);
    for (Object element : elements) {
      converted.add(element == null ? null : convert.apply(element));
    }
    return new ArrayValue(to, converted);
  }

  @Override
  public @Nullable Object get(int index) {
    return elements[index];
  }

  @Override
  public int size() {
    return elements.length;
  }

  /** As PostgreSQL prints it. */
  @Override
  public String toString() {
    return Domain.of(type).print(this);
  }
}
