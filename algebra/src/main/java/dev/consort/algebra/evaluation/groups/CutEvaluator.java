package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Cut;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes what a {@link Cut} keeps of one partition. Each copy of a row is listed on its own. */
public final class CutEvaluator {
  private final Cut cut;
  private final RowOrder peers;
  private final RowOrder order;

  public CutEvaluator(Cut cut, List<Type> input) {
    this.cut = cut;
    this.peers = new RowOrder(cut.order(), input);
    this.order = RowOrder.total(cut.order(), input);
  }

  /** The order in which rows are counted. */
  public RowOrder order() {
    return order;
  }

  /** The rows that are kept, in order. */
  public List<@Nullable Object[]> kept(List<@Nullable Object[]> partition) {
    List<@Nullable Object[]> sorted = new ArrayList<>(partition);
    sorted.sort(order);
    return keptOfSorted(sorted);
  }

  /**
   * The same for rows that are in {@link #order}. It reads no row but the last kept and its ties.
   */
  public List<@Nullable Object[]> keptOfSorted(List<@Nullable Object[]> sorted) {
    int last = (int) Math.min(cut.end(), sorted.size());
    if (cut.offset() >= last) {
      return List.of();
    }
    int end = last;
    while (cut.withTies()
        && end < sorted.size()
        && peers.compare(sorted.get(last - 1), sorted.get(end)) == 0) {
      end++;
    }
    return sorted.subList((int) cut.offset(), end);
  }
}
