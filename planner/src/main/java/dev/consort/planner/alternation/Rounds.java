package dev.consort.planner.alternation;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Stratifier;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.planner.Nullability;
import dev.consort.planner.equivalence.Atoms;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The alternating fixpoint. Each round derives the possible side anew, negating what is certain so
 * far, and then adds to the certain side, negating what is still possible. So the first only
 * shrinks and the second only grows. The rounds end when one adds nothing that the possible side
 * negates.
 */
final class Rounds {
  /** Which rows are computed, and where they are kept. */
  interface Extent {
    Table table(String node);

    /** Removes the node's rows that are to be computed. */
    Step clear(Node node);

    /** Terms for at least those of a term's derivations that use no row which is still to come. */
    List<Term> seeds(Node node, Term term);
  }

  private final Stratum.Alternation stratum;
  private final Nullability nullability;
  private final Extent extent;
  private final Set<String> names;

  Rounds(Stratum.Alternation stratum, Nullability nullability, Extent extent) {
    this.stratum = stratum;
    this.nullability = nullability;
    this.extent = extent;
    this.names = Set.copyOf(stratum.names());
  }

  List<Step> steps() {
    List<Node> possible = side(Bracket::possible);
    List<Node> certain = side(Bracket::certain);
    List<Step> round = new ArrayList<>();
    possible.forEach(node -> round.add(extent.clear(node)));
    certain.stream()
        .filter(Node.Top.class::isInstance)
        .forEach(node -> round.add(extent.clear(node)));
    for (List<Node> side : List.of(possible, certain)) {
      Stratifier.stratify(side).forEach(part -> round.addAll(derive(part)));
    }
    List<Table> news =
        certain.stream()
            .map(Node::name)
            .filter(name -> possible.stream().anyMatch(reader -> reader.reads().contains(name)))
            .map(Rounds::frontier)
            .toList();

    List<Step> steps = new ArrayList<>();
    certain.stream()
        .filter(Node.Distinct.class::isInstance)
        .forEach(node -> steps.add(extent.clear(node)));
    steps.addAll(round);
    steps.add(new Step.Loop(news, round, null));
    return steps;
  }

  /** Each row that some terms give and a table lacks, once. Their weights do not count. */
  static Query unseen(Matching matching, List<Term> terms, Table table) {
    Table given = new Table(table.node(), "given");
    Term lacking = matching.outside(matching.rowsOf(given), table).giving(Expr.Field.tally(0));
    return new Query.With(
        given,
        Query.ranked(
            matching.types(), terms.stream().map(term -> term.giving(Expr.of(1))).toList()),
        Query.tallied(matching.types(), List.of(lacking)));
  }

  private List<Step> derive(Stratum part) {
    if (part.nodes().get(0) instanceof Node.Top top) {
      Query input = Query.copies(top.types(), seeds(top));
      return List.of(
          new Step.Append(
              extent.table(top.name()),
              new GroupedQuery.Trimmed(input, top.partition(), top.cut())));
    }
    List<Step> steps = new ArrayList<>();
    List<Step> again = new ArrayList<>();
    for (Node node : part.nodes()) {
      List<Term> following = fromFrontiers(node, part.names());
      steps.addAll(add(node, Stream.concat(seeds(node).stream(), following.stream()).toList()));
      again.addAll(add(node, following));
    }
    if (part instanceof Stratum.Fixpoint) {
      steps.add(new Step.Loop(part.names().stream().map(Rounds::frontier).toList(), again, null));
    }
    return steps;
  }

  /** The node's frontier is left holding the rows that were new. */
  private List<Step> add(Node node, List<Term> terms) {
    Table rows = extent.table(node.name());
    Table frontier = frontier(node.name());
    return List.of(
        new Step.Compute(
            frontier, unseen(nullability.matching(node), DeferFailures.inConditions(terms), rows)),
        new Step.Append(rows, Query.talliedRowsOf(frontier, node.types())));
  }

  private List<Term> seeds(Node node) {
    return terms(node).flatMap(term -> extent.seeds(node, term).stream()).toList();
  }

  private List<Term> fromFrontiers(Node node, List<String> cycle) {
    List<Term> following = new ArrayList<>();
    for (Term term : terms(node).toList()) {
      for (String member : cycle) {
        for (int atom : Atoms.where(term, Atom.scan(extent.table(member))::equals)) {
          following.add(term.withAtom(atom, Atom.scan(frontier(member))));
        }
      }
    }
    return following;
  }

  private Stream<Term> terms(Node node) {
    return nullability.sharpen(node.input()).stream()
        .map(
            term ->
                term.mapTables(
                    read -> names.contains(read.node()) ? extent.table(read.node()) : read));
  }

  private List<Node> side(java.util.function.Function<Bracket, Bracket.Side> side) {
    Set<String> members =
        stratum.brackets().stream()
            .flatMap(bracket -> side.apply(bracket).nodes().stream())
            .collect(Collectors.toSet());
    return stratum.nodes().stream().filter(node -> members.contains(node.name())).toList();
  }

  private static Table frontier(String node) {
    return new Table(node, "frontier");
  }
}
