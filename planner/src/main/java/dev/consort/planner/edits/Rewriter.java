package dev.consort.planner.edits;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.Nullability;
import dev.consort.planner.Situation;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.costs.Profiles;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.rewriting.Library;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks for a way to compute a new or edited stratum from what is stored.
 *
 * <p>A query is such a stratum too, with no old result. To plan one over a set of stored nodes,
 * give this and the {@link Situation} the strata of those nodes, and ask a {@code Planner} for the
 * query's nodes in turn.
 */
public final class Rewriter {
  private final ProgramIndex definitions;
  private final ShownNames names;
  private final Situation situation;
  private final Profiles profiles;
  private final Searching searching;

  /**
   * What was found for one stratum.
   *
   * @param recomputeMillis priced in the same way as the adaptation
   */
  public record Finding(
      Optional<Adaptation> adaptation, double recomputeMillis, EditExplanation explanation) {}

  /** For the strata of a program, which must be brought up to date in their order. */
  public Rewriter(
      List<Stratum> strata, Situation situation, Profiles profiles, Searching searching) {
    this.definitions =
        new ProgramIndex(
            strata,
            situation.storedStrata().stream()
                .<Node>flatMap(stratum -> stratum.nodes().stream())
                .toList());
    this.names =
        new ShownNames(
            Stream.concat(situation.storedStrata().stream(), strata.stream())
                .flatMap(stratum -> stratum.nodes().stream()));
    this.situation = situation;
    this.profiles = profiles;
    this.searching = searching;
  }

  public Finding search(
      Stratum stratum, Nullability nullability, Traits traits, Strategy strategy) {
    StoredResults stored = new StoredResults(definitions, situation, profiles, stratum, strategy);
    Prices prices = new Prices(traits);
    Workbench bench =
        new Workbench(
            situation, nullability, stored, new Library(stored, prices), prices, strategy, names);
    Proposal proposal = propose(stratum, bench);
    List<String> edits =
        stratum.nodes().stream()
            .filter(node -> !node.role().settlesKeys())
            .flatMap(node -> edits(node, bench).stream())
            .toList();
    List<String> rules = proposal.adaptation().map(Adaptation::rules).orElse(List.of());
    return new Finding(
        proposal.adaptation(),
        proposal.recomputeMillis(),
        new EditExplanation(edits, rules, proposal.searches()));
  }

  private Proposal propose(Stratum stratum, Workbench bench) {
    if (stratum instanceof Stratum.Alternation alternation) {
      return new AlternationEdit(alternation, bench).propose();
    }
    return stratum instanceof Stratum.Fixpoint fixpoint
        ? new FixpointEdit(fixpoint, bench).propose()
        : new NodeEdit(stratum.nodes().get(0), bench, searching).propose();
  }

  private List<String> edits(Node node, Workbench bench) {
    Optional<Node> old = situation.stored(node.name());
    List<Term> terms =
        new ArrayList<>(
            new Shapes().difference(node.input(), old.map(Node::input).orElse(List.of())).terms());
    terms.sort(Comparator.comparing(term -> term.coefficient() > 0));
    List<String> lines = new ArrayList<>(bench.text().of(Table.rows(node.name()), terms));
    if (old.orElse(null) instanceof Node.Aggregate was
        && node instanceof Node.Aggregate now
        && !(was.calls().equals(now.calls()) && was.grouping().equals(now.grouping()))) {
      lines.add("- " + summary(was));
      lines.add("+ " + summary(now));
    }
    return lines;
  }

  private String summary(Node.Aggregate node) {
    List<List<Integer>> sets =
        node.grouping().sets().stream()
            .map(set -> set.stream().map(column -> column + 1).toList())
            .toList();
    return names.of(node.name())
        + " with "
        + RuleText.names(node.calls())
        + " by columns "
        + (sets.size() == 1 ? sets.get(0) : sets);
  }
}
