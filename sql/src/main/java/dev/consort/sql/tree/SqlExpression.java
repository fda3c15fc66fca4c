package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. */
public sealed interface SqlExpression extends Located {
  Set<String> CLOCK_WORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");
  Set<String> CLOCK_FUNCTIONS = Set.of("now", "transaction_timestamp", "statement_timestamp");

  /** The expressions directly in it. Those of a subquery belong to that query. */
  default List<SqlExpression> children() {
    return List.of();
  }

  /** The operands of a chain such as {@code a AND b AND c}, or else this alone. */
  default List<SqlExpression> operandsOf(String connective) {
    return this instanceof OperatorCall call && call.operator().equals(connective)
        ? children()
        : List.of(this);
  }

  /** The wanted parts that lie in no other and in no subquery, in written order. */
  default List<SqlExpression> outermost(Predicate<SqlExpression> wanted) {
    if (wanted.test(this)) {
      return List.of(this);
    }
    List<SqlExpression> found = new ArrayList<>();
    for (SqlExpression child : children()) {
      found.addAll(child.outermost(wanted));
    }
    return found;
  }

  default boolean hasSubquery() {
    return !outermost(
            it -> it instanceof BracketedQuery || it instanceof ExistsQuery || it.readsClock())
        .isEmpty();
  }

  /** Whether it is {@code now()} or one of its like, which count as subqueries. */
  default boolean readsClock() {
    if (this instanceof FunctionCall call) {
      int arguments = call.arguments().size();
      return (CLOCK_FUNCTIONS.contains(call.name())
              ? arguments == 0
              : call.name().matches("age|(current_|local)time(stamp)?") && arguments == 1)
          && call.window() == null
          && !call.hasAggregateClause();
    }
    return this instanceof ColumnName column && CLOCK_WORDS.contains(column.name().toString());
  }

  record ColumnName(Identifier name) implements SqlExpression {
    @Override
    public Place place() {
      return name.place();
    }
  }

  /** {@code *} or {@code table.*}. The last part of its name is the star. */
  record AllColumns(Identifier name) implements SqlExpression {
    @Override
    public Place place() {
      return name.place();
    }
  }

  /** A number, with any minus sign before it. */
  record NumberLiteral(String written, Place place) implements SqlExpression {}

  /** A string, {@code TRUE}, {@code FALSE} or {@code NULL}. */
  record PlainLiteral(@Nullable Object value, Place place) implements SqlExpression {}

  /**
   * An operator under its name in the function table, such as {@code +} or {@code not like}. A
   * chain of {@code AND}, {@code OR} or {@code ||} is one operation.
   */
  record OperatorCall(String operator, List<SqlExpression> children, Place place)
      implements SqlExpression {}

  /**
   * A call, with the clauses that may follow it.
   *
   * @param name in lower case, with any schema but PostgreSQL's own
   * @param order its {@code ORDER BY} or {@code WITHIN GROUP}
   */
  record FunctionCall(
      String name,
      List<SqlExpression> arguments,
      boolean distinct,
      List<SortEntry> order,
      @Nullable SqlExpression filter,
      @Nullable WindowSpec window,
      Place place)
      implements SqlExpression {
    public FunctionCall(String name, List<SqlExpression> arguments, Place place) {
      this(name, arguments, false, List.of(), null, null, place);
    }

    public FunctionCall named(String other) {
      return new FunctionCall(other, arguments, distinct, order, filter, window, place);
    }

    public boolean hasAggregateClause() {
      return distinct || !order.isEmpty() || filter != null;
    }

    @Override
    public List<SqlExpression> children() {
      return Stream.of(
              arguments.stream(),
              order.stream().map(SortEntry::value),
              Stream.ofNullable(filter),
              Stream.ofNullable(window).flatMap(WindowSpec::expressions))
          .flatMap(part -> part)
          .toList();
    }
  }

  /** {@code name => value}. */
  record NamedArgument(String name, SqlExpression value, Place place) implements SqlExpression {
    @Override
    public List<SqlExpression> children() {
      return List.of(value);
    }
  }

  /** {@code CAST}, {@code ::}, or a type before a string. */
  record CastTo(SqlExpression value, WrittenType type, Place place) implements SqlExpression {
    @Override
    public List<SqlExpression> children() {
      return List.of(value);
    }
  }

  /** {@code COLLATE "C"}, which is how all text compares. */
  record Collated(SqlExpression value, Place place) implements SqlExpression {
    @Override
    public List<SqlExpression> children() {
      return List.of(value);
    }
  }

  /** A {@code CASE}. If it has a subject, each of {@code whens} is compared with that. */
  record CaseOf(
      @Nullable SqlExpression subject,
      List<SqlExpression> whens,
      List<SqlExpression> thens,
      SqlExpression otherwise,
      Place place)
      implements SqlExpression {
    @Override
    public List<SqlExpression> children() {
      return Stream.of(
              Stream.ofNullable(subject), whens.stream(), thens.stream(), Stream.of(otherwise))
          .flatMap(part -> part)
          .toList();
    }
  }

  record RowOf(List<SqlExpression> children, Place place) implements SqlExpression {}

  record ArrayOf(List<SqlExpression> children, Place place) implements SqlExpression {}

  record BracketedQuery(SqlQuery query, Place place) implements SqlExpression {}

  record ExistsQuery(SqlQuery query, Place place) implements SqlExpression {}

  /**
   * {@code left OPERATOR ANY (many)} or {@code ALL}. {@code IN} of a query is {@code = ANY}.
   *
   * @param many a query or an array
   */
  record Quantified(
      SqlExpression left, String operator, boolean all, SqlExpression many, Place place)
      implements SqlExpression {
    @Override
    public List<SqlExpression> children() {
      return List.of(left, many);
    }
  }
}
