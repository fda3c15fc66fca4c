package dev.consort.engine.memory.groups;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.groups.CutEvaluator;
import dev.consort.algebra.evaluation.groups.SummaryEvaluator;
import dev.consort.algebra.evaluation.groups.WindowEvaluator;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.engine.memory.joins.Resolver;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compiles the grouped queries of one space. */
public final class GroupCompiler implements QueryCompiler.Groups {
  /**
   * By the table that lists the groups to read, of which each node and grouping set has its own.
   */
  private final Map<Table, KeptOrders> keptOrders = new HashMap<>();

  @Override
  public Producer compile(GroupedQuery query, Resolver tables, QueryCompiler queries) {
    if (query instanceof GroupedQuery.Ordered ordered) {
      return ordered(ordered, tables, queries);
    }
    TableSpace space = queries.space();
    Producer input = queries.compile(query.input(), tables);
    List<Type> types = query.input().types();
    if (query instanceof GroupedQuery.Summarised summarised) {
      Summary summary = summarised.summary();
      return new SummaryProducer(input, types, summary, SummaryEvaluator.of(summary), space);
    } else if (query instanceof GroupedQuery.RolledUp rolledUp) {
      Summary summary = rolledUp.summary();
      return new SummaryProducer(input, types, summary, SummaryEvaluator.rollingUp(summary), space);
    } else if (query instanceof GroupedQuery.Merged merged) {
      return new MergeProducer(input, merged, tables.ref(merged.stored()), space);
    } else if (query instanceof GroupedQuery.Windowed windowed) {
      WindowEvaluator windows = new WindowEvaluator(windowed.calls(), types);
      return byPartition(query, input, windowed.partition(), windows::rows, space);
    } else if (query instanceof GroupedQuery.Trimmed trimmed) {
      CutEvaluator cut = new CutEvaluator(trimmed.cut(), types);
      return byPartition(query, input, trimmed.partition(), cut::kept, space);
    }
    throw new IllegalArgumentException("the traits rule out " + query);
  }

  private static Producer byPartition(
      GroupedQuery query,
      Producer input,
      List<Integer> partition,
      UnaryOperator<List<@Nullable Object[]>> function,
      TableSpace space) {
    Coding[] inputCodings = Coding.of(query.input().types());
    Coding[] codings = Coding.of(query.types());
    return sink -> {
      RowBuffer out = new RowBuffer(codings.length, sink);
      GroupResults.send(
          Gathering.partitions(input, partition, inputCodings, space),
          function,
          row -> out.add(row, codings, space.dictionary(), 1));
      out.flush();
    };
  }

  private Producer ordered(GroupedQuery.Ordered query, Resolver tables, QueryCompiler queries) {
    List<Type> types = query.input().types();
    GroupOrders orders;
    Object definition;
    if (query.groups() instanceof GroupedQuery.Trimmed trimmed) {
      orders = new GroupOrders.OfCut(trimmed.partition(), new CutEvaluator(trimmed.cut(), types));
      definition = trimmed;
    } else {
      Summary summary = ((GroupedQuery.Summarised) query.groups()).summary();
      orders = new GroupOrders.OfSummary(summary);
      definition = List.of(query.input(), summary.grouping(), summary.calls());
    }
    Supplier<KeptOrders> kept =
        () ->
            keptOrders.compute(
                query.keys(),
                (unused, old) ->
                    old != null && old.isOf(definition) ? old : new KeptOrders(definition));
    return new OrderedProducer(query, orders, kept, tables, queries);
  }
}
