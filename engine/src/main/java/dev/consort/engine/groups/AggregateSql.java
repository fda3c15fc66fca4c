package dev.consort.engine.groups;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Total;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Aggregates and sort keys over an input whose column <i>n</i> is {@code c}<i>n</i>. */
record AggregateSql(Dialect dialect, List<Type> input) {
  TotalSql totals() {
    return new TotalSql(dialect.groups(), input);
  }

  /**
   * A call's result over rows that each count once.
   *
   * @param window the empty text, or {@code OVER (…)} after a space
   */
  String result(AggregateCall call, String window) {
    AggregateClauses rows = AggregateClauses.of(call, window);
    if (!Total.behind(call, input).isEmpty()) {
      return totals().result(call, total -> totals().of(total, rows));
    }
    int argument = call.arguments().get(0);
    return switch (call.function()) {
      case MIN, MAX ->
          fromComparable(rows.call(call.function().sqlName(), comparable(argument)), call);
      case STRING_AGG, XMLAGG -> joined(call, rows);
      case PERCENTILE_DISC ->
          fromComparable(dialect.groups().discretePercentile(percentile(call, rows)), call);
      case PERCENTILE_CONT -> dialect.groups().continuousPercentile(percentile(call, rows));
      default -> new FloatOverflow(dialect, input).checked(call, rows);
    };
  }

  private String joined(AggregateCall call, AggregateClauses rows) {
    int text = call.arguments().get(0);
    List<SortKey> order = new ArrayList<>(call.order());
    if (order.stream().noneMatch(key -> key.column() == text)) {
      order.add(SortKey.ascending(text));
    }
    String standard =
        rows.call("string_agg", comparable(text), separator(call) + " " + orderBy(order));
    return dialect
        .groups()
        .joinedText(
            new GroupDialect.Joining(
                Select.column(text),
                separator(call),
                call.distinct(),
                order,
                rows.filter(),
                standard));
  }

  private GroupDialect.Percentile percentile(AggregateCall call, AggregateClauses rows) {
    int argument = call.arguments().get(0);
    return new GroupDialect.Percentile(
        comparable(argument),
        input.get(argument),
        new BigDecimal(call.constant()),
        !call.order().isEmpty(),
        rows.filter());
  }

  String separator(AggregateCall call) {
    return dialect.scalars().render(Expr.of(call.constant()));
  }

  String fromComparable(String key, AggregateCall call) {
    return dialect.groups().fromComparable(key, call.type());
  }

  String comparable(int column) {
    return dialect.groups().comparable(Select.column(column), input.get(column));
  }

  /** {@code ORDER BY …}, or the empty text for no keys. */
  String orderBy(List<SortKey> order) {
    return order.isEmpty()
        ? ""
        : order.stream().map(this::sortKey).collect(Collectors.joining(", ", "ORDER BY ", ""));
  }

  private String sortKey(SortKey key) {
    return dialect.groups().sortKey(key, input.get(key.column()));
  }

  /** {@code PARTITION BY …} and a space, or the empty text for no columns. */
  static String partitionBy(List<Integer> columns) {
    return columns.isEmpty() ? "" : "PARTITION BY " + names(columns) + " ";
  }

  static String names(List<Integer> columns) {
    return columns.stream().map(Select::column).collect(Collectors.joining(", "));
  }

  /** A select list that names its items {@code c0}, {@code c1} and so on. */
  static String numbered(List<String> items) {
    List<String> named = new ArrayList<>();
    items.forEach(item -> named.add(item + " AS " + Select.column(named.size())));
    return String.join(", ", named);
  }
}
