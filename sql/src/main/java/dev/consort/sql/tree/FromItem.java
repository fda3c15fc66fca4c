package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands between two commas of a {@code FROM} clause, or on one side of a join. */
public sealed interface FromItem {
  record TableName(Identifier name) implements FromItem {}

  record DerivedTable(SqlQuery query, boolean lateral) implements FromItem {}

  /**
   * A function that gives rows. It sees the items before it, whether or not it says LATERAL.
   *
   * @param name of the table, and of its first column
   */
  record FunctionRows(SqlExpression.FunctionCall call, Identifier name, boolean ordinality)
      implements FromItem {
    public static final List<String> FUNCTIONS =
        List.of(
            "generate_series",
            "generate_subscripts",
            "unnest",
            "string_to_table",
            "regexp_split_to_table",
            "regexp_matches",
            "json_array_elements",
            "json_array_elements_text",
            "json_each",
            "json_each_text",
            "json_object_keys",
            "jsonb_array_elements",
            "jsonb_array_elements_text",
            "jsonb_each",
            "jsonb_each_text",
            "jsonb_object_keys");

    /** A call of {@code (jsonb_each(x)).key} is named {@code jsonb_each.key}. */
    public static boolean isColumnOfPairs(String name) {
      return name.matches("jsonb?_each(_text)?[.](key|value|[*])");
    }
  }

  /** An item under another name, and with other names for its first columns. */
  record Aliased(FromItem item, Identifier alias, List<Identifier> columns) implements FromItem {}

  /** Two items side by side. {@code CROSS JOIN} is an inner join using no columns. */
  record JoinedItems(
      JoinKind kind, FromItem left, FromItem right, JoinCondition condition, Place place)
      implements FromItem, Located {}

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  sealed interface JoinCondition {}

  record JoinOn(SqlExpression condition) implements JoinCondition {}

  /** {@code USING (columns) AS alias}, where the alias names a table of those columns. */
  record JoinUsing(List<Identifier> columns, @Nullable Identifier alias) implements JoinCondition {}

  record NaturalJoin() implements JoinCondition {}
}
