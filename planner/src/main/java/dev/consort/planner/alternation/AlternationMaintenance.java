package dev.consort.planner.alternation;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Nullability;
import dev.consort.planner.ProductRule;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs the {@link Rounds} over all rows to build, and over a change's {@link Region} to maintain.
 */
public final class AlternationMaintenance implements Maintenance {
  private static final int PASSES = 16;

  private final Stratum.Alternation stratum;
  private final Nullability nullability;
  private final Situation situation;
  private final Region region;

  public AlternationMaintenance(
      Stratum.Alternation stratum, Nullability nullability, Situation situation) {
    this.stratum = stratum;
    this.nullability = nullability;
    this.situation = situation;
    this.region = new Region(stratum, situation);
  }

  @Override
  public List<Step> build() {
    return new Rounds(stratum, nullability, new Everything()).steps();
  }

  @Override
  public List<Step> maintain() {
    return within(region.find(bracket -> List.of()), this::throughChanges);
  }

  /**
   * As {@link #maintain}, for stored rows that follow other definitions.
   *
   * @param differing per bracket, at least the derivations that only the old rules or only the new
   *     ones have, as {@link #overBounds} writes them
   * @param rejudged whether a bracket's verdicts are defined otherwise
   */
  public List<Step> adapt(Map<Bracket, List<Term>> differing, Predicate<Bracket> rejudged) {
    List<Step> finding =
        region.find(
            bracket ->
                Stream.concat(
                        differing.getOrDefault(bracket, List.of()).stream(),
                        rejudged.test(bracket) ? region.disputed(bracket).stream() : Stream.empty())
                    .toList());
    return within(finding, List::of);
  }

  /** A term with at least the same bindings, whichever rows win. */
  public Term overBounds(Term term) {
    return region.overBounds(term);
  }

  /** A build takes nearly as many statements, and those are not counted for it. */
  @Override
  public Effort effort(Situation now) {
    return new Effort(stratum.nodes().size(), PASSES, 6, 4);
  }

  @Override
  public String technique() {
    return "conflicts settled again where the change reaches";
  }

  private List<Step> within(
      List<Step> finding, java.util.function.Function<Term, List<Term>> mayFail) {
    List<Step> steps = new ArrayList<>(finding);
    for (Node node : stratum.nodes()) {
      steps.add(new Step.Compute(before(node), Query.copies(node.types(), List.of(reached(node)))));
    }
    steps.addAll(new Rounds(stratum, nullability, new Reached(region, mayFail)).steps());
    for (Node node : stratum.nodes()) {
      Term old = Term.copying(Atom.scan(before(node)), node.types()).times(-1);
      steps.add(
          new Step.Compute(
              Table.change(node.name()), Query.net(node.types(), List.of(reached(node), old))));
    }
    return steps;
  }

  private Term reached(Node node) {
    return region.restrict(node, Term.copying(Atom.scan(node.name()), node.types()));
  }

  /** The term's derivations that use an inserted row, or a negation that has become true. */
  private List<Term> throughChanges(Term term) {
    List<Term> gained = new ArrayList<>();
    for (int atom : ProductRule.changedAtoms(term, situation)) {
      Function sign =
          term.atoms().get(atom) instanceof Atom.Scan ? Function.GREATER : Function.LESS;
      gained.add(
          ProductRule.readingChange(term, atom, Atom.Reading.ONCE)
              .where(Expr.test(sign, Expr.Field.tally(atom), Expr.of(0))));
    }
    return gained;
  }

  private static Table before(Node node) {
    return new Table(node.name(), "before");
  }

  private static final class Everything implements Rounds.Extent {
    @Override
    public Table table(String node) {
      return Table.fresh(node);
    }

    @Override
    public Step clear(Node node) {
      return new Step.Compute(
          table(node.name()),
          node instanceof Node.Distinct
              ? Query.tallied(node.types(), List.of())
              : Query.copies(node.types(), List.of()));
    }

    @Override
    public List<Term> seeds(Node node, Term term) {
      return List.of(term);
    }
  }

  /**
   * A derivation that fails gives no row for the region to hold, so it must be met otherwise.
   *
   * @param mayFail gives those of a term's derivations that are new to this write
   */
  private record Reached(Region region, java.util.function.Function<Term, List<Term>> mayFail)
      implements Rounds.Extent {
    @Override
    public Table table(String node) {
      return Table.rows(node);
    }

    @Override
    public Step clear(Node node) {
      return region.clear(node);
    }

    @Override
    public List<Term> seeds(Node node, Term term) {
      List<Term> seeds = new ArrayList<>(List.of(region.restrict(node, term)));
      if (term.canFail()) {
        seeds.addAll(mayFail.apply(term));
      }
      return seeds;
    }
  }
}
