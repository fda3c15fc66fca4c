package dev.consort.planner.rewriting;

import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Sum;
import java.util.List;

/** One kind of step from a sum to an equal one. */
interface Move {
  /** The sums that result from applying the move to one of a sum's terms. */
  List<Sum> apply(Sum sum, Shape term);
}
