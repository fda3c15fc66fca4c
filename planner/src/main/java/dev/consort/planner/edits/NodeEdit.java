package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.ProductRule;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.equivalence.Sum;
import dev.consort.planner.groups.Counts;
import dev.consort.planner.rewriting.Budget;
import dev.consort.planner.rewriting.Library;
import dev.consort.planner.rewriting.Rewriting;
import dev.consort.planner.rewriting.Search;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Adapts a node outside any recursion. There are two things to search for: the change of its input,
 * {@code new - old}, which its usual maintenance then applies; and the new input whole. An
 * aggregate may also roll up a summary.
 *
 * <p>When data changed as well, each search starts from two sums, in which the edit comes after the
 * change of data and before it. Results that are still to be updated fit only the second.
 */
final class NodeEdit {
  /** The whole input is not searched for unless that could save so much. */
  private static final double WORTH_SEARCHING_MILLIS = 25;

  /**
   * Building from other results must promise to be this much quicker than building as written.
   * Estimates of joins are rough, and a database may order the rewritten ones far worse.
   */
  private static final double DOUBT = 1.5;

  private final Node node;
  private final Workbench bench;
  private final Searching searching;
  private final Library library;
  private final StoredResults stored;
  private final Sum input;
  private final NodeCosts costs;
  private final List<String> searches = new ArrayList<>();

  NodeEdit(Node node, Workbench bench, Searching searching) {
    this.node = node;
    this.bench = bench;
    this.searching = searching;
    this.library = bench.library();
    this.stored = bench.stored();
    this.input = library.shapes().sum(node.input());
    this.costs = new NodeCosts(node, input, bench);
  }

  Proposal propose() {
    List<Adaptation> found = new ArrayList<>();
    stored
        .former(node.name())
        .filter(this::isStoredAlike)
        .flatMap(this::changing)
        .ifPresent(found::add);
    if (node instanceof Node.Aggregate aggregate) {
      found.addAll(new RollUp(aggregate, bench, costs).adaptations());
    }
    if (found.stream()
        .allMatch(other -> other.millis() > costs.installing() + WORTH_SEARCHING_MILLIS)) {
      building().ifPresent(found::add);
    }
    return new Proposal(
        found.stream().min(Comparator.comparingDouble(Adaptation::millis)),
        costs.recomputing(),
        searches);
  }

  private boolean isStoredAlike(Held old) {
    return !old.isRecursive() && old.node().function().equals(node.function());
  }

  private Optional<Adaptation> changing(Held old) {
    Shapes shapes = library.shapes();
    List<Term> was = old.node().input();
    List<Sum> seeds =
        List.of(
            shapes
                .difference(node.input(), was)
                .plus(shapes.sum(ProductRule.change(was, bench.situation())), 1),
            shapes.difference(stored.beforeAndSince(node.input()), stored.before(was)));
    return search(seeds, true, sum -> true)
        .map(
            best -> {
              Rewriting rewriting = library.rewriting(best.sum());
              return new Adaptation(
                  best.millis(),
                  costs.changedShare(library.flow(best.sum())),
                  bench.text().of(Table.change(node.name()), rewriting),
                  () -> steps(rewriting, this::maintaining));
            });
  }

  private List<Step> maintaining(List<Term> change) {
    bench.situation().recordInputChange(node.name(), change);
    return bench.maintenance(node).maintain();
  }

  private Optional<Adaptation> building() {
    List<Sum> seeds = List.of(input, library.shapes().sum(stored.beforeAndSince(node.input())));
    Set<Table> inputs = node.reads().stream().map(Table::rows).collect(Collectors.toSet());
    Predicate<Atom.Read> isOtherResult =
        read -> !inputs.contains(read.table()) && !stored.viewsIn(read.table()).isEmpty();
    return search(
            seeds,
            false,
            sum ->
                sum.shapes().stream()
                    .flatMap(shape -> shape.term().reads())
                    .anyMatch(isOtherResult))
        .map(
            best -> {
              Rewriting rewriting = library.rewriting(best.sum());
              return new Adaptation(
                  costs.installing() + DOUBT * (best.millis() - costs.installing()),
                  1,
                  bench.text().of(Table.rows(node.name()), rewriting),
                  () ->
                      library.flow(best.sum()).isPlain() && rewriting.helpers().isEmpty()
                          ? bench.rebuilding(node.withInput(rewriting.terms()))
                          : steps(rewriting, terms -> bench.rebuilding(node.withInput(terms))));
            });
  }

  private List<Step> steps(Rewriting rewriting, Function<List<Term>, List<Step>> use) {
    List<Step> steps = new ArrayList<>(rewriting.preparation());
    steps.addAll(FailureProbe.around(node, rewriting.terms(), bench, use));
    return steps;
  }

  private Optional<Search.Candidate> search(
      List<Sum> seeds, boolean isChange, Predicate<Sum> qualifies) {
    Consumer<Sum> visitor =
        sum ->
            searching.visitor().accept(new Searching.Visit(node, isChange, library.rewriting(sum)));
    Search.Result result =
        new Search(library, isChange ? costs::changing : costs::building, qualifies, visitor)
            .from(seeds, budget());
    searches.add(
        "%s of %s: %s in %s; stopped as %s"
            .formatted(
                isChange ? "the change" : "the whole",
                bench.text().name(node),
                Counts.of(result.plans(), "plan"),
                Counts.of(result.steps(), "step"),
                result.stop()));
    return result.best();
  }

  /** No other result holds an equality's classes, so a search for a way to them finds none. */
  private Budget budget() {
    return node.role().kind() == NodeRole.Kind.CLASSES ? Budget.ofSteps(0) : searching.budget();
  }
}
