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
import java.util.stream.Collectors;

/** A summary table, computed from all the rows of its groups. */
record SummarySql(Dialect dialect, Summary summary) {
  String select(String input) {
    AggregateSql aggregates = new AggregateSql(dialect, summary.inputTypes());
    Grouping grouping = summary.grouping();
    List<String> items = new ArrayList<>();
    grouping.keys().forEach(key -> items.add("s." + Select.column(key)));
    for (AggregateCall call : summary.calls()) {
      boolean fixed = call.function() == AggregateFunction.GROUPING;
      items.add(fixed ? mask(call.arguments()) : aggregates.result(call, ""));
    }
    if (grouping.hasSeveralSets()) {
      items.add(mask(grouping.keys()));
    }
    for (Total total : summary.hiddenTotals()) {
      items.add(aggregates.totals().of(total, Aggregation.plain().filteredBy(total.filter())));
    }
    return "SELECT " + AggregateSql.numbered(items) + " FROM (" + input + ") s" + groupBy();
  }

  /** {@code GROUPING(columns)} as an {@code int}. */
  String mask(List<Integer> columns) {
    boolean varies = summary.grouping().hasSeveralSets();
    return Casts.toExact(varies ? "GROUPING(" + qualified(columns) + ")" : "0", Type.INT);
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
          .map(set -> "(" + qualified(set) + ")")
          .collect(Collectors.joining(", ", " GROUP BY GROUPING SETS (", ")"));
    }
    return " GROUP BY " + (grouping.keys().isEmpty() ? "()" : qualified(grouping.keys()));
  }

  /** A bare name could be taken for an item of the select list. */
  private static String qualified(List<Integer> columns) {
    return columns.stream()
        .map(column -> "s." + Select.column(column))
        .collect(Collectors.joining(", "));
  }
}
