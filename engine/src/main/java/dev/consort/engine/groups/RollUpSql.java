package dev.consort.engine.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.engine.sql.Dialect;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;

/** A summary table, computed from the totals and results of smaller groups. */
record RollUpSql(Dialect dialect, Summary summary) {
  String select(Select input) {
    return new SummarySql(dialect, summary).select(input.sql(), groups -> results(input, groups));
  }

  private List<String> results(Select input, SummarySql groups) {
    AggregateSql aggregates = new AggregateSql(dialect, summary.inputTypes());
    AggregateSql ofParts = new AggregateSql(dialect, input.types());

    List<String> items = new ArrayList<>();

    int part = summary.inputTypes().size() + summary.totals().size();
    for (AggregateCall call : summary.calls()) {
      items.add(
          switch (Upkeep.of(call, summary.inputTypes())) {
            case FIXED -> groups.mask(call.arguments());
            case DELTA -> aggregates.totals().result(call, this::sum);
            case EXTREME, RECOMPUTED -> {
              // Any other call has one part a group, which its maximum passes on.
              AggregateFunction function =
                  GroupedQuery.RolledUp.combines(call) ? call.function() : AggregateFunction.MAX;
              yield ofParts.result(AggregateCall.of(function, List.of(part++), input.types()), "");
            }
          });
    }
    if (summary.grouping().hasSeveralSets()) {
      items.add(groups.mask(summary.grouping().keys()));
    }
    summary.hiddenTotals().forEach(total -> items.add(sum(total)));
    return items;
  }

  private String sum(Total total) {
    String column = Select.column(summary.inputTypes().size() + summary.totals().indexOf(total));
    return NumberCasts.toExact("coalesce(sum(s." + column + "), 0)", total.type());
  }
}
