package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A summary table, computed from all the rows of its groups.
 *
 * @param ofNothing whether it spells only the grand total of an input without rows
 */
record SummarySql(Dialect dialect, Summary summary, boolean ofNothing) {
  SummarySql(Dialect dialect, Summary summary) {
    this(dialect, summary, false);
  }

  String select(String input) {
    return select(input, SummarySql::results);
  }

  /** For each group of the input, its keys and then some results. */
  String select(String input, Function<SummarySql, List<String>> results) {
    Grouping grouping = summary.grouping();
    List<String> items = new ArrayList<>();
    grouping.keys().forEach(key -> items.add(ofNothing ? "NULL" : "s." + Select.column(key)));
    items.addAll(results.apply(this));
    String from = "SELECT " + AggregateSql.numbered(items) + " FROM (" + input + ") s";
    if (ofNothing) {
      return from + " HAVING count(*) = 0";
    }
    if (dialect.groups().keepsEmptyGrandTotal()
        || !grouping.hasSeveralSets()
        || !grouping.sets().contains(List.of())) {
      return from + groupBy();
    }
    String anyRow = "SELECT * FROM (" + input + ") s LIMIT 1";
    String total = new SummarySql(dialect, summary, true).select(anyRow, results);
    return from + groupBy() + " UNION ALL " + total;
  }

  private List<String> results() {
    AggregateSql aggregates = new AggregateSql(dialect, summary.inputTypes());
    List<String> items = new ArrayList<>();
    for (AggregateCall call : summary.calls()) {
      boolean fixed = call.function() == AggregateFunction.GROUPING;
      items.add(fixed ? mask(call.arguments()) : aggregates.result(call, ""));
    }
    if (summary.grouping().hasSeveralSets()) {
      items.add(mask(summary.grouping().keys()));
    }
    for (Total total : summary.hiddenTotals()) {
      items.add(aggregates.totals().of(total, AggregateClauses.plain().filteredBy(total.filter())));
    }
    return items;
  }

  /** {@code GROUPING(columns)} as an {@code int}. */
  String mask(List<Integer> columns) {
    String bits = "0";
    if (ofNothing) {
      bits = String.valueOf(Grouping.mask(columns, List.of()));
    } else if (summary.grouping().hasSeveralSets()) {
      bits = dialect.groups().grouping(qualified(columns));
    }
    return NumberCasts.toExact(bits, Type.INT);
  }

  /**
   * The clauses for an input named {@code s}, after a space. They always read its first column,
   * which is where a condition that fails raises its error.
   */
  String groupBy() {
    return sets() + (summary.grouping().keys().contains(0) ? "" : " HAVING count(s.c0) >= 0");
  }

  private String sets() {
    Grouping grouping = summary.grouping();
    if (grouping.hasSeveralSets()) {
      return grouping.sets().stream()
          .map(set -> "(" + String.join(", ", qualified(set)) + ")")
          .collect(Collectors.joining(", ", " GROUP BY GROUPING SETS (", ")"));
    }
    return grouping.keys().isEmpty()
        ? ""
        : " GROUP BY " + String.join(", ", qualified(grouping.keys()));
  }

  /** A bare name could be taken for an item of the select list. */
  private static List<String> qualified(List<Integer> columns) {
    return columns.stream().map(column -> "s." + Select.column(column)).toList();
  }
}
