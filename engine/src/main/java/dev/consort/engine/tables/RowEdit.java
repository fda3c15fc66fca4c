package dev.consort.engine.tables;

import org.jspecify.annotations.Nullable;

/**
 * One streamed change in a source's types. Each row has its values and then its number.
 *
 * @param before null for an insertion. Only its number is known, unless {@code isBeforeWhole}
 * @param after null for a deletion. It may hold {@link #UNCHANGED}
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowEdit(
    @Nullable Object @Nullable [] before,
    boolean isBeforeWhole,
    @Nullable Object @Nullable [] after) {
  /** Stands for the value that the row had before. */
  public static final Object UNCHANGED = new Object();
}
