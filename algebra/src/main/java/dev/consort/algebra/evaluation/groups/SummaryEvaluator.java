package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes the rows of a {@link Summary}. Each input row belongs to one group of every grouping
 * set, and the empty set has its group even when there are no rows.
 *
 * <pre>{@code
 * OpenGroup group = evaluator.start(set, firstRow);
 * group.add(firstRow, 1);
 * group.add(secondRow, 2);
 * Object[] summarised = group.row();
 * }</pre>
 */
public final class SummaryEvaluator {
  private final SummaryLayout layout;
  private final int width;
  private final boolean rollsUp;
  private final int firstTotal;

  /** The calls that do not follow from totals, and the columns of their results. */
  private final List<Supplier<? extends Accumulator>> others = new ArrayList<>();

  private final int[] otherColumns;

  private SummaryEvaluator(Summary summary, boolean rollsUp) {
    this.layout = new SummaryLayout(summary);
    this.width = summary.types().size();
    this.rollsUp = rollsUp;
    this.firstTotal = summary.inputTypes().size();
    List<Integer> calls = summary.callsKept(Upkeep.EXTREME, Upkeep.RECOMPUTED);
    this.otherColumns = calls.stream().mapToInt(summary::resultColumn).toArray();
    List<Type> input = new ArrayList<>(summary.inputTypes());
    if (rollsUp) {
      summary.totals().forEach(total -> input.add(total.type()));
    }
    for (int index : calls) {
      AggregateCall call = summary.calls().get(index);
      if (rollsUp) {
        call = ofParts(call, input.size());
        input.add(call.type());
      }
      others.add(Accumulators.of(call, input));
    }
  }

  /** For {@link GroupedQuery.Summarised}. */
  public static SummaryEvaluator of(Summary summary) {
    return new SummaryEvaluator(summary, false);
  }

  /** For {@link GroupedQuery.RolledUp}, whose rows each stand for a smaller group. */
  public static SummaryEvaluator rollingUp(Summary summary) {
    return new SummaryEvaluator(summary, true);
  }

  /** A call that does not combine has one part a group, which its maximum passes on. */
  private static AggregateCall ofParts(AggregateCall call, int column) {
    AggregateFunction function =
        GroupedQuery.RolledUp.combines(call) ? call.function() : AggregateFunction.MAX;
    return new AggregateCall(
        function, List.of(column), false, AggregateCall.UNFILTERED, List.of(), "", call.type());
  }

  /**
   * A group that holds no rows yet.
   *
   * @param set a position in {@link Grouping#sets}
   * @param member an input row that has the group's keys, or any array for the empty set
   */
  public OpenGroup start(int set, @Nullable Object[] member) {
    return new OpenGroup(layout.start(set, member, width));
  }

  /** One group, for one thread. */
  public final class OpenGroup {
    private final @Nullable Object[] row;
    private final RunningTotal[] totals = layout.freshTotals();
    private final Accumulator[] accumulators = new Accumulator[otherColumns.length];

    private OpenGroup(@Nullable Object[] row) {
      this.row = row;
      Arrays.setAll(accumulators, index -> others.get(index).get());
    }

    /** Adds a positive number of copies of an input row. The caller may then reuse the array. */
    public void add(@Nullable Object[] input, long weight) {
      for (int index = 0; index < totals.length; index++) {
        if (rollsUp) {
          totals[index].addNumber(
              Objects.requireNonNullElse(input[firstTotal + index], 0L), weight);
        } else {
          totals[index].add(input, weight);
        }
      }
      for (Accumulator accumulator : accumulators) {
        accumulator.add(input, weight);
      }
    }

    /** Ends the group, and gives its row of {@link Summary#types}. */
    public @Nullable Object[] row() {
      layout.finish(row, totals, rollsUp);
      for (int index = 0; index < accumulators.length; index++) {
        row[otherColumns[index]] = accumulators[index].result();
      }
      return row;
    }
  }
}
