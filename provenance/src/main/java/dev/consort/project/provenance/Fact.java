package dev.consort.project.provenance;

import dev.consort.algebra.values.Domain;
import dev.consort.project.Unknown;
import dev.consort.project.provenance.semirings.LeafRow;
import dev.consort.project.sync.Values;
import dev.consort.rules.syntax.Name;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row of a source, relation or view. Facts sort by relation and then by values, nulls last.
 *
 * @param row its declared columns, as {@code Snapshot.rows} gives them
 */
public record Fact(String relation, List<@Nullable Object> row) implements LeafRow {
  private static final int LONGEST_EXCERPT = 200;

  @Override
  public int compareTo(LeafRow other) {
    int order = relation.compareTo(other.relation());
    for (int column = 0; order == 0 && column < row.size(); column++) {
      order = compare(row.get(column), other.row().get(column));
    }
    return order;
  }

  /** As a rule would write it. */
  @Override
  public String toString() {
    return spelled(UnaryOperator.identity());
  }

  /** For a message, which one document or file in a column must not flood. */
  String excerpt() {
    return spelled(
        literal ->
            literal.codePointCount(0, literal.length()) <= LONGEST_EXCERPT
                ? literal
                : literal.substring(0, literal.offsetByCodePoints(0, LONGEST_EXCERPT)) + "…");
  }

  private String spelled(UnaryOperator<String> shown) {
    return row.stream()
        .map(Values::literal)
        .map(shown)
        .collect(Collectors.joining(", ", Name.spelling(relation) + "(", ")"));
  }

  private static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    if (left instanceof Unknown first && right instanceof Unknown second) {
      return first.name().compareTo(second.name());
    }
    return left instanceof Unknown || right instanceof Unknown
        ? Boolean.compare(left instanceof Unknown, right instanceof Unknown)
        : Objects.requireNonNull(Domain.ofValue(left)).compare(left, right);
  }
}
