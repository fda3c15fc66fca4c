package dev.consort.planner.rewriting;

import dev.consort.planner.costs.Work;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A hill climb over equal sums. Each step takes the cheapest sum not yet expanded, applies every
 * move to its dearest terms, and keeps the cheapest few results. Sums that were passed over wait in
 * a bounded heap, so a step that leads nowhere is followed by the next best.
 *
 * <p>There is no end of equal sums, since one can always augment. The budget ends the search.
 */
public final class Search {
  private static final int SUCCESSORS = 4;
  private static final int HEAP = 64;
  private static final int TERMS_A_STEP = 4;

  /** A sum and its price. Of two that cost the same, the one found first is better. */
  public record Candidate(Sum sum, double millis, int number) {}

  /** How a search went. */
  public record Result(Optional<Candidate> best, int steps, int plans, Stop stop) {}

  private final Library library;
  private final List<Move> moves;
  private final ToDoubleFunction<SumEstimate> price;
  private final Predicate<Sum> qualifies;
  private final Consumer<Sum> visitor;
  private final Set<Sum> seen = new HashSet<>();
  private final NavigableSet<Candidate> heap =
      new TreeSet<>(
          Comparator.comparingDouble(Candidate::millis).thenComparingInt(Candidate::number));
  private @Nullable Candidate best;
  private double cheapestMillis = Double.POSITIVE_INFINITY;
  private int steps;
  private int lastGain;

  /**
   * Sets up one search.
   *
   * @param price of the whole plan that evaluates a sum
   * @param qualifies whether a sum may be the answer, rather than only a way to it
   * @param visitor is shown every sum that is priced
   */
  public Search(
      Library library,
      ToDoubleFunction<SumEstimate> price,
      Predicate<Sum> qualifies,
      Consumer<Sum> visitor) {
    this.library = library;
    this.price = price;
    this.qualifies = qualifies;
    this.visitor = visitor;
    this.moves =
        List.of(
            new Opposites(new Cancel(library.shapes(), table -> true)),
            new Fold(library),
            new Opposites(new Factor(library)),
            new Augment(library),
            new Unfold(library));
  }

  /** Climbs from some equal sums. */
  public Result from(List<Sum> seeds, Budget budget) {
    long start = System.nanoTime();
    admit(seeds);
    while (true) {
      Optional<Stop> stop = stop(budget, (System.nanoTime() - start) / 1e6);
      if (stop.isPresent()) {
        return new Result(Optional.ofNullable(best), steps, seen.size(), stop.get());
      }
      steps++;
      admit(successors(Objects.requireNonNull(heap.pollFirst()).sum()));
    }
  }

  private Optional<Stop> stop(Budget budget, double elapsedMillis) {
    if (best != null && best.sum().isZero()) {
      return Optional.of(Stop.NOTHING_TO_COMPUTE);
    }
    if (heap.isEmpty()) {
      return Optional.of(Stop.EXHAUSTED);
    }
    if (steps >= budget.mostSteps()) {
      return Optional.of(Stop.STEPS);
    }
    if (steps - lastGain >= budget.patience()) {
      return Optional.of(Stop.NO_GAIN);
    }
    boolean isLate =
        steps - lastGain >= budget.haste() && elapsedMillis > budget.share() * cheapestMillis;
    return isLate ? Optional.of(Stop.TIME) : Optional.empty();
  }

  private List<Sum> successors(Sum sum) {
    return sum.shapes().stream()
        .sorted(
            Comparator.comparingDouble(shape -> -price.applyAsDouble(alone(library.work(shape)))))
        .limit(TERMS_A_STEP)
        .flatMap(shape -> moves.stream().flatMap(move -> move.apply(sum, shape).stream()))
        .toList();
  }

  private static SumEstimate alone(Work work) {
    return new SumEstimate(work.rows(), 0, work.millis(), false);
  }

  private void admit(List<Sum> sums) {
    List<Candidate> fresh = new ArrayList<>();
    for (Sum sum : sums) {
      if (seen.add(sum)) {
        visitor.accept(sum);
        Candidate candidate =
            new Candidate(sum, price.applyAsDouble(library.flow(sum)), seen.size());
        fresh.add(candidate);
        cheapestMillis = Math.min(cheapestMillis, candidate.millis());
        if ((best == null || candidate.millis() < best.millis()) && qualifies.test(sum)) {
          best = candidate;
          lastGain = steps;
        }
      }
    }
    fresh.stream()
        .sorted(Comparator.comparingDouble(Candidate::millis))
        .limit(SUCCESSORS)
        .forEach(heap::add);
    while (heap.size() > HEAP) {
      heap.pollLast();
    }
  }
}
