package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.Type;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on some values of one column, as Iceberg records them for each file.
 *
 * @param low null, like {@code high}, where nothing is known
 */
public record Range(
    @Nullable Object low, @Nullable Object high, boolean hasValue, boolean hasNull) {
  private static final Comparator<CharSequence> BY_CODE_POINT = Comparators.charSequences();

  /** One for each file and each held row. */
  public static Stream<Range> in(TableRows rows, int column) {
    return Stream.concat(
        rows.files().stream().map(file -> of(file, rows.shape(), column)),
        rows.held().stream().map(row -> of(row[column], rows.shape().type(column))).distinct());
  }

  public static Range of(DataFile file, TableShape shape, int column) {
    Long nulls = entry(file.nullValueCounts(), column);
    return new Range(
        bound(entry(file.lowerBounds(), column), shape, column),
        bound(entry(file.upperBounds(), column), shape, column),
        nulls == null || nulls < file.recordCount(),
        nulls == null || nulls > 0);
  }

  public static Range of(@Nullable Object value, Type type) {
    Object bound = isOrdered(type) ? value : null;
    if (bound instanceof LocalDate day) {
      bound = DateTimeUtil.daysFromDate(day);
    } else if (bound instanceof LocalDateTime moment) {
      bound = DateTimeUtil.microsFromTimestamp(moment);
    }
    return new Range(bound, bound, value != null, value == null);
  }

  /** Whether a value of one may equal a value of the other, or both may hold a null. */
  public boolean meets(Range other) {
    return (hasNull && other.hasNull)
        || (hasValue && other.hasValue && !isBelow(high, other.low) && !isBelow(other.high, low));
  }

  /** Bounds leave out NaN, and do not know which intervals are equal. */
  private static boolean isOrdered(Type type) {
    return !type.equals(Type.FLOAT) && !type.equals(Type.INTERVAL);
  }

  private static <T> @Nullable T entry(@Nullable Map<Integer, T> byField, int column) {
    return byField == null ? null : byField.get(column + 1);
  }

  private static @Nullable Object bound(@Nullable ByteBuffer bytes, TableShape shape, int column) {
    return bytes == null || !isOrdered(shape.type(column))
        ? null
        : Conversions.fromByteBuffer(shape.stored(column), bytes);
  }

  @SuppressWarnings("unchecked")
  private static boolean isBelow(@Nullable Object left, @Nullable Object right) {
    if (left instanceof CharSequence text && right instanceof CharSequence other) {
      return BY_CODE_POINT.compare(text, other) < 0;
    }
    return left != null
        && right != null
        && left.getClass() == right.getClass()
        && ((Comparable<Object>) left).compareTo(right) < 0;
  }
}
