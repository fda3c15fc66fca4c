package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the names of columns in parts of a syntax tree, and in their subqueries. */
public final class Mentions {
  private Mentions() {}

  /** Each column and each star, but for those inside the parts that are passed over. */
  public static Stream<Identifier> in(@Nullable Object node, Predicate<Object> isPassedOver) {
    if (node instanceof SqlExpression.ColumnName column) {
      return Stream.of(column.name());
    } else if (node instanceof SqlExpression.AllColumns star) {
      return Stream.of(star.name());
    } else if (node instanceof List<?> parts) {
      return parts.stream().flatMap(part -> in(part, isPassedOver));
    } else if (node instanceof Record && !(node instanceof Place) && !isPassedOver.test(node)) {
      return Stream.of(node.getClass().getRecordComponents())
          .flatMap(part -> in(Likeness.read(part, node), isPassedOver));
    }
    return Stream.empty();
  }
}
