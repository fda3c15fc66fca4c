package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Estimate;
import dev.consort.planner.Estimator;
import dev.consort.planner.Rebuild;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.equivalence.Sum;
import dev.consort.planner.recursion.FixpointMaintenance;
import dev.consort.planner.rewriting.Cancel;
import dev.consort.planner.rewriting.Rewriting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adapts a recursion. Once old and new rules have cancelled, the negative terms are derivations
 * that were lost and the positive ones derivations that were gained, and the fixpoint is maintained
 * from there just as after a change of data. A new recursion can start from a copy of a stored one.
 */
final class FixpointEdit {
  /** Retracting a row and reviving it, against deriving it. */
  static final double CHANGE_WORK = 4;

  private final Stratum.Fixpoint fixpoint;
  private final Workbench bench;
  private final StoredResults stored;
  private final Shapes shapes;
  private final FixpointMaintenance maintenance;
  private final Estimate ofData;

  FixpointEdit(Stratum.Fixpoint fixpoint, Workbench bench) {
    this.fixpoint = fixpoint;
    this.bench = bench;
    this.stored = bench.stored();
    this.shapes = new Shapes(this::canBeNull);
    this.maintenance =
        FixpointMaintenance.of(
            fixpoint,
            bench.nullability(),
            bench.situation(),
            bench.prices().traits(),
            bench.strategy());
    this.ofData =
        new Estimator(bench.prices().traits(), bench.situation(), fixpoint)
            .both(maintenance.effort(bench.situation()));
  }

  private boolean canBeNull(Table table, int column) {
    return fixpoint.nodes().stream()
        .filter(member -> Table.rows(member.name()).equals(table))
        .findFirst()
        .map(member -> bench.nullability().matching(member).nullable().get(column))
        .orElseGet(() -> stored.canBeNull(table, column));
  }

  Proposal propose() {
    List<Node.Distinct> known =
        fixpoint.nodes().stream()
            .filter(member -> bench.situation().stored(member.name()).isPresent())
            .toList();
    Optional<Adaptation> best = known.isEmpty() ? fromCopy() : inPlace(known);
    return new Proposal(
        best,
        ofData.recomputeMillis(),
        best
            .map(
                found ->
                    "the change of " + fixpoint.shownNames() + ": stopped as nothing more cancels")
            .stream()
            .toList());
  }

  private Optional<Adaptation> inPlace(List<Node.Distinct> known) {
    Map<String, Held> formers = new TreeMap<>();
    for (Node member : known) {
      Optional<Held> old = stored.former(member.name()).filter(Held::canStartRecursion);
      if (old.isEmpty() || !old.get().node().function().equals(member.function())) {
        return Optional.empty();
      }
      formers.put(member.name(), old.get());
    }
    List<Step> preparation = new ArrayList<>(Reranking.steps(formers.values(), bench.situation()));
    for (Node member : fixpoint.nodes()) {
      if (!known.contains(member)) {
        preparation.addAll(filling(member, Query.tallied(member.types(), List.of())));
      }
    }
    return Optional.of(adaptation(formers, preparation, 0));
  }

  private Optional<Adaptation> fromCopy() {
    Node member = fixpoint.nodes().get(0);
    List<Adaptation> found = new ArrayList<>();
    for (Held held :
        fixpoint.nodes().size() > 1 ? List.<Held>of() : stored.reading(fixpoint.reads())) {
      if (held.isRecursive() && held.stratum().nodes().size() == 1 && fits(held, member)) {
        List<Term> input =
            held.node()
                .mapTables(table -> table.equals(held.table()) ? Table.rows(member.name()) : table)
                .input();
        Held copy = new Held(member.withInput(input), held.table(), held.isCurrent(), fixpoint);
        if (!difference(member.input(), input)
                .equals(shapes.sum(member.input()).plus(shapes.sum(input), -1))
            || !Collections.disjoint(
                shapes.sum(member.input()).shapes(), shapes.sum(input).shapes())) {
          List<Step> copying = filling(member, Query.talliedRowsOf(held.table(), member.types()));
          found.add(adaptation(Map.of(member.name(), copy), copying, stored.rows(held.table())));
        }
      }
    }
    return found.stream().min(Comparator.comparingDouble(Adaptation::millis));
  }

  /** The member's rows are matched by plain equality where its own rules can give no null. */
  private boolean fits(Held held, Node member) {
    return held.node().named(member.name()).function().equals(member.function())
        && IntStream.range(0, member.types().size())
            .allMatch(
                column ->
                    canBeNull(Table.rows(member.name()), column)
                        || !stored.canBeNull(held.table(), column));
  }

  private static List<Step> filling(Node member, Query rows) {
    return List.of(new Step.Compute(Table.fresh(member.name()), rows), Rebuild.install(member));
  }

  private Adaptation adaptation(
      Map<String, Held> formers, List<Step> preparation, double copiedRows) {
    Map<String, List<Term>> gained = new TreeMap<>();
    Map<String, List<Term>> lost = new TreeMap<>();
    List<String> rules = new ArrayList<>();
    double share = 0;
    for (Node member : fixpoint.nodes()) {
      Optional<Held> old = Optional.ofNullable(formers.get(member.name()));
      Sum difference =
          difference(member.input(), old.map(held -> held.node().input()).orElse(List.of()));
      List<Term> negative =
          difference.terms().stream().filter(term -> term.coefficient() < 0).toList();
      gained.put(
          member.name(),
          difference.terms().stream().filter(term -> term.coefficient() > 0).toList());
      lost.put(
          member.name(),
          old.filter(Held::isCurrent).isPresent() ? negative : stored.before(negative));
      old.filter(held -> !held.table().equals(Table.rows(member.name())))
          .ifPresent(
              held ->
                  rules.addAll(
                      bench
                          .text()
                          .of(
                              Table.rows(member.name()),
                              List.of(Term.copying(Atom.scan(held.table()), member.types())))));
      rules.addAll(
          bench
              .text()
              .of(Table.change(member.name()), new Rewriting(Map.of(), difference.terms())));
      share = Math.max(share, old.isPresent() ? share(difference, member) : 1);
    }
    List<Step> steps = new ArrayList<>(preparation);
    steps.addAll(maintenance.adapt(gained, lost));
    fixpoint.nodes().stream()
        .filter(member -> !bench.situation().keepsShape(member))
        .forEach(member -> steps.add(new Step.Drop(Table.change(member.name()))));
    double millis =
        ofData.incrementalMillis()
            + bench.prices().storing(copiedRows)
            + share * CHANGE_WORK * ofData.recomputeMillis();
    return new Adaptation(millis, Math.min(1, share + ofData.changedShare()), rules, () -> steps);
  }

  /**
   * The largest share that the difference is of the derivations by base rules, or by the others.
   */
  private double share(Sum difference, Node member) {
    Sum all = shapes.sum(member.input());
    return Stream.of(true, false)
        .mapToDouble(
            recursive ->
                Math.min(1, rows(difference, recursive) / Math.max(1, rows(all, recursive))))
        .max()
        .orElseThrow();
  }

  private double rows(Sum sum, boolean recursive) {
    return sum.shapes().stream()
        .filter(
            shape ->
                shape
                        .term()
                        .reads()
                        .anyMatch(read -> fixpoint.names().contains(read.table().node()))
                    == recursive)
        .mapToDouble(shape -> bench.library().work(shape).rows())
        .sum();
  }

  private Sum difference(List<Term> now, List<Term> was) {
    return difference(now, was, shapes, stored);
  }

  /**
   * Each rule that went cancels with at most one that came. A dropped negation is not turned into a
   * join if its table changed, since the rows that it used to rule out may be gone from there.
   */
  static Sum difference(List<Term> now, List<Term> was, Shapes shapes, StoredResults stored) {
    Cancel cancel = new Cancel(shapes, table -> !stored.hasChange(table));
    Sum whole = shapes.difference(now, was);
    Sum result = whole;
    List<Shape> unpaired =
        whole.shapes().stream()
            .filter(shape -> whole.coefficient(shape) < 0)
            .collect(Collectors.toList());
    for (Shape plus :
        whole.shapes().stream().filter(shape -> whole.coefficient(shape) > 0).toList()) {
      for (Shape minus : unpaired) {
        List<Sum> differences = cancel.difference(plus, minus);
        if (!differences.isEmpty()) {
          result = result.plus(plus, -1).plus(minus, 1).plus(differences.get(0), 1);
          unpaired.remove(minus);
          break;
        }
      }
    }
    return result;
  }
}
