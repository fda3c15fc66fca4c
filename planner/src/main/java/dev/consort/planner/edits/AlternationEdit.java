package dev.consort.planner.edits;

import dev.consort.algebra.Bracket;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.planner.Estimate;
import dev.consort.planner.Estimator;
import dev.consort.planner.Situation;
import dev.consort.planner.alternation.AlternationMaintenance;
import dev.consort.planner.equivalence.Sum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adapts a cycle through keys whose relations, columns and keys stay as they were. Once old and new
 * rules have cancelled, the heads of what is left are where the edit starts to reach.
 */
final class AlternationEdit {
  private final Stratum.Alternation stratum;
  private final Workbench bench;
  private final Situation situation;
  private final Map<String, Node> nodes = new HashMap<>();

  AlternationEdit(Stratum.Alternation stratum, Workbench bench) {
    this.stratum = stratum;
    this.bench = bench;
    this.situation = bench.situation();
    stratum.nodes().forEach(node -> nodes.put(node.name(), node));
  }

  Proposal propose() {
    var maintenance = new AlternationMaintenance(stratum, bench.nullability(), situation);
    Estimate ofData =
        new Estimator(bench.prices().traits(), situation, stratum)
            .both(maintenance.effort(situation));
    if (!isStoredAlike()) {
      return new Proposal(Optional.empty(), ofData.recomputeMillis(), List.of());
    }
    Map<Bracket, List<Term>> differing = new HashMap<>();
    List<String> rules = new ArrayList<>();
    double edited = 0;
    for (Bracket bracket : stratum.brackets()) {
      Sum certain = difference(bracket.certain().rows());
      differing.put(
          bracket,
          Stream.of(certain, difference(bracket.possible().rows()))
              .flatMap(sum -> sum.terms().stream())
              .map(maintenance::overBounds)
              .map(
                  term ->
                      term.coefficient() > 0 ? term : bench.stored().before(List.of(term)).get(0))
              .distinct()
              .toList());
      rules.addAll(bench.text().of(Table.change(bracket.certain().rows()), certain.terms()));
      edited +=
          certain.shapes().stream().mapToDouble(shape -> bench.library().work(shape).rows()).sum();
    }
    long rows = stratum.brackets().stream().map(Bracket::bound).mapToLong(situation::rows).sum();
    double share = Math.min(1, edited / (double) Math.max(1, rows));
    Adaptation adaptation =
        new Adaptation(
            ofData.incrementalMillis()
                + share * FixpointEdit.CHANGE_WORK * ofData.recomputeMillis(),
            Math.min(1, share + ofData.changedShare()),
            rules,
            () -> maintenance.adapt(differing, this::isRejudged));
    return new Proposal(Optional.of(adaptation), ofData.recomputeMillis(), List.of());
  }

  private boolean isStoredAlike() {
    return stratum.nodes().stream().allMatch(situation::keepsShape)
        && situation.storedStratum(stratum.names().get(0)) instanceof Stratum.Alternation old
        && Set.copyOf(old.brackets()).equals(Set.copyOf(stratum.brackets()));
  }

  private boolean isRejudged(Bracket bracket) {
    return Stream.of(bracket.possible(), bracket.certain())
        .flatMap(side -> side.verdicts().stream())
        .anyMatch(name -> !former(name).meaning().equals(node(name).meaning()));
  }

  private Sum difference(String rows) {
    return FixpointEdit.difference(
        node(rows).input(), former(rows).input(), bench.library().shapes(), bench.stored());
  }

  private Node former(String name) {
    return bench.stored().former(name).orElseThrow().node();
  }

  private Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }
}
