package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Summary;
import dev.consort.planner.equivalence.Sum;
import dev.consort.planner.rewriting.Library;
import dev.consort.planner.rewriting.Overlap;
import dev.consort.planner.rewriting.SumEstimate;
import dev.consort.planner.rewriting.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Computes an aggregate from a stored summary, its own former one included.
 *
 * <pre>
 * stored   month, store, sum(x), count(*)        from sale
 * wanted   region, avg(x), max(x)                from sale, store where month &gt; 6
 * plan     region, sum(sum) / sum(count)         from stored, store where month &gt; 6
 *          beside region, max(x)                 from sale, store where month &gt; 6
 * </pre>
 *
 * The input is folded onto the summary's as onto any view. What remains, such as rows that the
 * summary leaves out or has yet to hear of, is then merged in as a change. Only the calls that the
 * summary cannot give read the whole input.
 */
record RollUp(Node.Aggregate node, Workbench bench, NodeCosts costs) {
  private static final int MOST_SUMMARIES = 24;

  List<Adaptation> adaptations() {
    return bench.stored().reading(node.reads()).stream()
        .filter(
            held -> held.node() instanceof Node.Aggregate && node.reads().containsAll(shared(held)))
        .sorted(Comparator.comparingDouble(held -> bench.library().rows(held.table())))
        .limit(MOST_SUMMARIES)
        .flatMap(held -> from(held).stream())
        .toList();
  }

  /** What every term of a summary's input reads. */
  private static List<String> shared(Held summary) {
    return summary.node().reads().stream()
        .filter(
            read ->
                summary.node().input().stream()
                    .allMatch(term -> term.reads().anyMatch(it -> it.table().node().equals(read))))
        .toList();
  }

  private List<Adaptation> from(Held summary) {
    View view =
        new View(
            Atom.scan(new Table(summary.node().name(), "input")), bench.stored().input(summary));
    List<Term> terms = summary.isCurrent() ? node.input() : bench.stored().before(node.input());
    List<Adaptation> found = new ArrayList<>();
    for (Term term : terms.subList(0, Math.min(terms.size(), MOST_SUMMARIES))) {
      // A column that the summary's input lacks stands in the way of its own calls only.
      List<Integer> kept = new ArrayList<>(node.grouping().keys());
      if (overlaps(keeping(term, kept), view).isEmpty()) {
        continue;
      }
      for (int column = 0; column < term.head().size(); column++) {
        kept.add(column);
        if (overlaps(keeping(term, kept), view).isEmpty()) {
          kept.remove(kept.size() - 1);
        }
      }
      for (Overlap overlap : overlaps(keeping(term, kept), view)) {
        List<Term> whole =
            summary.isCurrent() ? node.input() : bench.stored().beforeAndSince(node.input());
        List<Term> rest = new ArrayList<>(overlap.remainder());
        whole.forEach(each -> rest.add(keeping(each, kept)));
        Sum remainder = bench.library().shapes().difference(rest, List.of(keeping(term, kept)));
        Node.Aggregate source = (Node.Aggregate) summary.node();
        Node.Aggregate narrowed =
            node.withInput(node.input().stream().map(each -> keeping(each, kept)).toList());
        source.grouping().sets().stream()
            .sorted(Comparator.comparingInt(List::size))
            .map(set -> new Regrouping(narrowed, overlap.folded(), source, set))
            .filter(Regrouping::isSound)
            .findFirst()
            .flatMap(regrouping -> adaptation(regrouping, summary.table(), remainder))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  private List<Overlap> overlaps(Term term, View view) {
    return term.coefficient() != 1
        ? List.of()
        : bench
            .library()
            .shapes()
            .of(term)
            .map(shape -> Overlap.of(shape, view, bench.library()))
            .orElse(List.of());
  }

  private static Term keeping(Term term, List<Integer> columns) {
    return term.withHead(
        IntStream.range(0, term.head().size())
            .mapToObj(
                column ->
                    columns.contains(column)
                        ? term.head().get(column)
                        : Expr.nullOf(term.types().get(column)))
            .toList());
  }

  private Optional<Adaptation> adaptation(Regrouping regrouping, Table stored, Sum remainder) {
    List<AggregateCall> given = node.calls().stream().filter(regrouping::gives).toList();
    List<AggregateCall> lacking =
        node.calls().stream().filter(call -> !given.contains(call)).toList();
    if (!lacking.isEmpty()
        && given.stream().allMatch(call -> call.function() == AggregateFunction.GROUPING)) {
      return Optional.empty();
    }
    Node.Aggregate part = withCalls(regrouping.wanted(), given);
    Term partials = regrouping.partials(Summary.of(part), stored);
    if (partials.canFail() && !(remainder.isZero() && partials.isPositive())) {
      return Optional.empty();
    }
    Library library = bench.library();
    SumEstimate groups = library.flow(library.shapes().sum(List.of(partials)));
    double millis =
        groups.millis() + bench.prices().grouping(groups.rows(), costs.rows()) + costs.installing();
    List<String> rules = new ArrayList<>(List.of(bench.text().rollingUp(node, partials, given)));
    if (!remainder.isZero()) {
      millis +=
          new NodeCosts(part, library.shapes().sum(part.input()), bench)
              .changing(library.flow(remainder));
      rules.addAll(bench.text().of(Table.change(node.name()), library.rewriting(remainder)));
    }
    if (!lacking.isEmpty()) {
      Sum input = library.shapes().sum(node.input());
      millis +=
          new NodeCosts(withCalls(node, lacking), input, bench).evaluating(library.flow(input))
              + bench.prices().storing(costs.rows());
      rules.add(bench.text().computing(node, lacking));
    }
    RollUpSteps steps = new RollUpSteps(node, part, partials, lacking, bench);
    return Optional.of(
        new Adaptation(
            millis,
            1,
            rules,
            () -> FailureProbe.around(node, remainder.terms(), bench, steps::merging)));
  }

  static Node.Aggregate withCalls(Node.Aggregate node, List<AggregateCall> calls) {
    return new Node.Aggregate(
        node.name(), node.role(), node.inputTypes(), node.input(), node.grouping(), calls);
  }
}
