package dev.consort.engine.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Adds a change to the groups of a summary that it touches, in three layers: the change's own
 * totals and extremes by group; those added to the stored row, if any; the results that follow.
 */
final class MergeSql {
  private final Dialect dialect;
  private final Summary summary;
  private final AggregateSql aggregates;

  /** Per group of the change, as {@code a0}. */
  private final StringJoiner changeItems = new StringJoiner(", ");

  /** From {@code a0} and the stored row, {@code a1}. */
  private final StringJoiner mergedItems = new StringJoiner(", ");

  private final StringJoiner altered = new StringJoiner(" OR ");
  private final StringJoiner stale = new StringJoiner(" OR ").setEmptyValue("FALSE");

  MergeSql(Dialect dialect, Summary summary) {
    this.dialect = dialect;
    this.summary = summary;
    this.aggregates = new AggregateSql(dialect, summary.inputTypes());
  }

  String select(String change, String stored, String match) {
    SummarySql groups = new SummarySql(dialect, summary);
    List<Integer> keys = summary.grouping().keys();
    List<String> items = new ArrayList<>();
    for (int key : keys) {
      items.add(carry("s." + Select.column(key), Select.column(items.size())));
    }
    summary.totals().forEach(this::add);
    String existed = "a1." + Select.column(summary.column(Total.ROWS)) + " IS NOT NULL";
    mergedItems.add(existed + " AS existed");
    for (int index = 0; index < summary.calls().size(); index++) {
      AggregateCall call = summary.calls().get(index);
      String before = "a1." + Select.column(summary.resultColumn(index));
      mergedItems.add(before + " AS before" + index);
      items.add(
          switch (Upkeep.of(call, summary.inputTypes())) {
            case FIXED -> carry(groups.mask(call.arguments()), "mask" + index);
            case DELTA -> aggregates.totals().result(call, this::name);
            case EXTREME -> extreme(call, index, before);
            case RECOMPUTED -> unlessTouched(call, index, existed);
          });
    }
    if (summary.grouping().hasSeveralSets()) {
      items.add(carry(groups.mask(keys), Select.column(summary.setColumn())));
    }
    summary.hiddenTotals().forEach(total -> items.add(name(total)));
    for (int index = 0; index < summary.calls().size(); index++) {
      items.add("before" + index);
    }
    String exists = name(Total.ROWS) + " > 0" + orIsGrandTotal();
    items.addAll(List.of("existed", exists, "stale AND (" + exists + ")"));
    // A choice, since DuckDB can miscompare wide decimals where it wants a value.
    mergedItems.add("CASE WHEN " + stale + " THEN 1 END IS NOT NULL AS stale");

    String changed = "SELECT " + changeItems + " FROM (" + change + ") s" + groups.groupBy();
    String merged =
        "SELECT %s FROM (%s) a0 LEFT JOIN %s a1 ON %s WHERE %s"
            .formatted(mergedItems, changed, stored, match, altered);
    return "SELECT " + AggregateSql.numbered(items) + " FROM (" + merged + ") s";
  }

  /** Passes a value of the change's group through the layers. */
  private String carry(String value, String name) {
    changeItems.add(value + " AS " + name);
    mergedItems.add("a0." + name);
    return name;
  }

  private void add(Total total) {
    String name = name(total);
    changeItems.add(aggregates.totals().ofWeighted(total) + " AS " + name);
    String sum = "coalesce(a1.%s, 0) + a0.%s".formatted(Select.column(summary.column(total)), name);
    mergedItems.add(NumberCasts.toExact(sum, total.type()) + " AS " + name);
    altered.add("a0." + name + " <> 0");
  }

  private String name(Total total) {
    return "total" + summary.column(total);
  }

  /** The best of the old and the inserted values stands, unless one as good was deleted. */
  private String extreme(AggregateCall call, int index, String before) {
    boolean greatest = call.function() == AggregateFunction.MAX;
    String function = call.function().sqlName();
    String value = aggregates.comparable(call.arguments().get(0));
    AggregateClauses rows = AggregateClauses.of(call, "");
    changeItems.add(rows.where("w > 0").call(function, value) + " AS inserted" + index);
    changeItems.add(rows.where("w < 0").call(function, value) + " AS deleted" + index);
    String old = dialect.groups().comparable(before, call.type());
    String best = "%s(%s, a0.inserted%d)".formatted(greatest ? "greatest" : "least", old, index);
    mergedItems.add(best + " AS best" + index);
    altered.add("a0.inserted%1$d IS NOT NULL OR a0.deleted%1$d IS NOT NULL".formatted(index));
    stale.add("a0.deleted" + index + (greatest ? " >= " : " <= ") + best);
    return aggregates.fromComparable("best" + index, call);
  }

  /** The old result stands if there is one, and the change holds no value that the call reads. */
  private String unlessTouched(AggregateCall call, int index, String existed) {
    String values = AggregateClauses.plain().filteredBy(call.filter()).count(call.arguments());
    changeItems.add(values + " > 0 AS touched" + index);
    altered.add("a0.touched" + index);
    stale.add("a0.touched" + index + " OR NOT (" + existed + ")");
    return "before" + index;
  }

  /** The group of the empty set outlives its rows. */
  private String orIsGrandTotal() {
    if (!summary.grouping().sets().contains(List.of())) {
      return "";
    }
    long mask = Grouping.mask(summary.grouping().keys(), List.of());
    return summary.grouping().hasSeveralSets()
        ? " OR " + Select.column(summary.setColumn()) + " = " + mask
        : " OR TRUE";
  }
}
