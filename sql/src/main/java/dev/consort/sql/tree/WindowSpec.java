package dev.consort.sql.tree;

import dev.consort.algebra.groups.Frame;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What follows {@code OVER}, or {@code AS} in a {@code WINDOW} clause. */
public sealed interface WindowSpec {
  default Stream<SqlExpression> expressions() {
    return Stream.of();
  }

  /** {@code OVER name}, which takes that window's frame too. */
  record WindowName(Identifier name) implements WindowSpec {}

  /** A window in brackets, which may add to a named one. */
  record WindowParts(
      @Nullable Identifier base,
      List<SqlExpression> partition,
      List<SortEntry> order,
      @Nullable FrameSpec frame)
      implements WindowSpec {
    @Override
    public Stream<SqlExpression> expressions() {
      return Stream.concat(partition.stream(), order.stream().map(SortEntry::value));
    }
  }

  record FrameSpec(Frame.Mode mode, FrameEdge start, FrameEdge end) {}

  /** One end of a frame. With a direction and no offset, it is {@code UNBOUNDED}. */
  record FrameEdge(Heading heading, @Nullable SqlExpression offset) {
    public static final FrameEdge CURRENT_ROW = new FrameEdge(Heading.CURRENT, null);
  }

  enum Heading {
    PRECEDING,
    CURRENT,
    FOLLOWING
  }
}
