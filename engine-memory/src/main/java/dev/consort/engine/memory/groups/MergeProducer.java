package dev.consort.engine.memory.groups;

import dev.consort.algebra.Expr;
import dev.consort.algebra.evaluation.groups.MergeEvaluator;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.HashIndex;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.tables.Lookup;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds a change to the groups of a stored summary that it touches. */
final class MergeProducer implements Producer, Gathering.Groups<MergeEvaluator.GroupChange> {
  private final Producer input;
  private final TableRef stored;
  private final List<List<Integer>> sets;
  private final MergeEvaluator evaluator;
  private final Coding[] inputCodings;
  private final Coding[] codings;
  private final int storedWidth;
  private final List<Integer> identity;
  private final IndexKey key;
  private final TableSpace space;

  MergeProducer(Producer input, GroupedQuery.Merged query, TableRef stored, TableSpace space) {
    Summary summary = query.summary();
    this.input = input;
    this.stored = stored;
    this.sets = summary.grouping().sets();
    this.evaluator = new MergeEvaluator(query);
    this.inputCodings = Coding.of(summary.inputTypes());
    this.codings = Coding.of(query.types());
    this.storedWidth = summary.types().size();
    this.identity = summary.identity();
    this.key = IndexKey.of(identity.stream().map(Expr.fields(0, summary.types())::get).toList());
    this.space = space;
  }

  @Override
  public MergeEvaluator.GroupChange start(int set, @Nullable Object[] member) {
    return evaluator.start(set, member);
  }

  @Override
  public void add(MergeEvaluator.GroupChange group, @Nullable Object[] row, long weight) {
    group.add(row, weight);
  }

  @Override
  public void run(RowSink sink) {
    List<MergeEvaluator.GroupChange> altered =
        Gathering.groups(input, sets, inputCodings, space, this);
    altered.removeIf(group -> !group.alters());
    RowBuffer out = new RowBuffer(codings.length, sink);
    for (int first = 0; first < altered.size(); first += Probes.VECTOR) {
      List<MergeEvaluator.GroupChange> some =
          altered.subList(first, Math.min(altered.size(), first + Probes.VECTOR));
      int[] rows = storedRows(some);
      for (int at = 0; at < rows.length; at++) {
        out.add(some.get(at).mergedWith(values(rows[at])), codings, space.dictionary(), 1);
      }
    }
    out.flush();
  }

  private int[] storedRows(List<MergeEvaluator.GroupChange> groups) {
    long[][] keys = new long[identity.size()][groups.size()];
    for (int part = 0; part < keys.length; part++) {
      int column = identity.get(part);
      for (int at = 0; at < groups.size(); at++) {
        keys[part][at] =
            codings[column].encode(groups.get(at).identity()[column], space.dictionary());
      }
    }
    int[] rows = new int[groups.size()];
    int[] heads = new int[groups.size()];
    Arrays.fill(rows, HashIndex.NONE);
    for (Lookup lookup : stored.lookups(key)) {
      lookup.find(keys, rows.length, heads, space.probes());
      for (int at = 0; at < rows.length; at++) {
        rows[at] = Math.max(rows[at], space.firstLiving(lookup.index(), heads[at]));
      }
    }
    return rows;
  }

  private @Nullable Object @Nullable [] values(int row) {
    if (row == HashIndex.NONE) {
      return null;
    }
    @Nullable Object[] values = new Object[storedWidth];
    for (int column = 0; column < storedWidth; column++) {
      values[column] = codings[column].decode(stored.rows().cell(row, column), space.dictionary());
    }
    return values;
  }
}
