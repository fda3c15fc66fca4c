package dev.consort.algebra.plan;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A function of the groups of another query's rows. It has no tally. */
public sealed interface GroupedQuery extends Query {
  Query input();

  @Override
  default boolean hasTally() {
    return false;
  }

  /** The summary of an input without a tally. */
  record Summarised(Query input, Summary summary) implements GroupedQuery {
    @Override
    public List<Type> types() {
      return summary.types();
    }
  }

  /**
   * The summary of rows that each stand for a group of the summary's own input:
   *
   * <pre>
   * the columns of that input, of which only keys are read | each total | each other result
   * </pre>
   *
   * A result that neither follows from totals nor {@link #combines} must come in one row a group.
   */
  record RolledUp(Query input, Summary summary) implements GroupedQuery {
    /** Whether a call gives its result when applied to its own results for parts of a group. */
    public static boolean combines(AggregateCall call) {
      return switch (call.function()) {
        case MIN, MAX -> true;
        case SUM -> !call.distinct();
        default -> false;
      };
    }

    @Override
    public List<Type> types() {
      return summary.types();
    }
  }

  /**
   * One row for each group of a stored summary that a weighted change, netted or not, may alter:
   *
   * <pre>
   * the summary's columns, after the change | its results before | existed | exists | stale
   * </pre>
   *
   * In a stale group, the results that do not follow from totals are yet to be recomputed.
   *
   * @param match equates a group of atom 0, the change, with one of atom 1, the stored summary
   */
  record Merged(Query input, Summary summary, Table stored, List<Expr> match)
      implements GroupedQuery {
    @Override
    public List<Type> types() {
      List<Type> types = new ArrayList<>(summary.types());
      summary.calls().forEach(call -> types.add(call.type()));
      types.addAll(List.of(Type.BOOL, Type.BOOL, Type.BOOL));
      return types;
    }

    public int resultBefore(int call) {
      return summary.types().size() + call;
    }

    public int existed() {
      return resultBefore(summary.calls().size());
    }

    public int exists() {
      return existed() + 1;
    }

    public int stale() {
      return existed() + 2;
    }
  }

  /** Each row of an input without a tally, then the result of each call in its partition. */
  record Windowed(Query input, List<Integer> partition, List<WindowCall> calls)
      implements GroupedQuery {
    @Override
    public List<Type> types() {
      return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type)).toList();
    }
  }

  /** What a cut keeps of each partition of an input without a tally. */
  record Trimmed(Query input, List<Integer> partition, Cut cut) implements GroupedQuery {
    @Override
    public List<Type> types() {
      return input.types();
    }
  }

  /**
   * The rows of {@code groups}, which an engine may read from groups that it keeps in order. A plan
   * runs it on every change of the input. Only for engines with {@link
   * Traits.Ability#ORDERED_GROUPS}.
   *
   * @param groups a cut, or a summary of minima, maxima and percentiles by one grouping set
   * @param keys lists the groups that its input is narrowed to
   * @param change the weighted change of the whole input
   */
  record Ordered(GroupedQuery groups, Table keys, Table change) implements GroupedQuery {
    @Override
    public Query input() {
      return groups.input();
    }

    @Override
    public List<Type> types() {
      return groups.types();
    }
  }

  /**
   * The rows of an input without a tally that belong to some groups.
   *
   * @param match conditions in which atom 0 is the input and atom 1 a row of {@code keys}
   */
  record Within(Query input, Table keys, List<Expr> match) implements GroupedQuery {
    @Override
    public List<Type> types() {
      return input.types();
    }
  }
}
