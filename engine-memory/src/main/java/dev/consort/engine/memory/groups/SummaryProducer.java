package dev.consort.engine.memory.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.groups.SummaryEvaluator;
import dev.consort.algebra.groups.Summary;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row for each group of each grouping set. */
final class SummaryProducer implements Producer, Gathering.Groups<SummaryEvaluator.OpenGroup> {
  private final Producer input;
  private final List<List<Integer>> sets;
  private final SummaryEvaluator evaluator;
  private final Coding[] inputCodings;
  private final Coding[] codings;
  private final TableSpace space;

  SummaryProducer(
      Producer input,
      List<Type> types,
      Summary summary,
      SummaryEvaluator evaluator,
      TableSpace space) {
    this.input = input;
    this.sets = summary.grouping().sets();
    this.evaluator = evaluator;
    this.inputCodings = Coding.of(types);
    this.codings = Coding.of(summary.types());
    this.space = space;
  }

  @Override
  public SummaryEvaluator.OpenGroup start(int set, @Nullable Object[] member) {
    return evaluator.start(set, member);
  }

  @Override
  public void add(SummaryEvaluator.OpenGroup group, @Nullable Object[] row, long weight) {
    group.add(row, weight);
  }

  @Override
  public void run(RowSink sink) {
    RowBuffer out = new RowBuffer(codings.length, sink);
    GroupResults.send(
        Gathering.groups(input, sets, inputCodings, space, this),
        group -> Collections.singletonList(group.row()),
        row -> out.add(row, codings, space.dictionary(), 1));
    out.flush();
  }
}
