package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares parts of syntax trees as they were written, wherever that was. */
public final class Likeness {
  private Likeness() {}

  public static boolean areAlike(@Nullable Object one, @Nullable Object other) {
    if (one instanceof List<?> first && other instanceof List<?> second) {
      return first.size() == second.size()
          && IntStream.range(0, first.size()).allMatch(i -> areAlike(first.get(i), second.get(i)));
    } else if (one instanceof Record && other != null && one.getClass() == other.getClass()) {
      return one instanceof Place
          || Stream.of(one.getClass().getRecordComponents())
              .allMatch(part -> areAlike(read(part, one), read(part, other)));
    }
    return Objects.equals(one, other);
  }

  static @Nullable Object read(RecordComponent part, Object node) {
    try {
      return part.getAccessor().invoke(node);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(part.toString(), impossible);
    }
  }
}
