package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.PlanningClock;
import dev.consort.engine.Transaction;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.StratumOutline;
import dev.consort.planner.StratumPlan;
import dev.consort.planner.StratumQueue;
import dev.consort.planner.edits.Rewriter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Carries the sources' changes and the program's edits through the strata that they reach, in
 * order.
 */
final class Derivation {
  private final Update update;
  private final Situation situation;
  private final Transaction transaction;
  private final Optional<Sampling> sampling;
  private final Planner planner;
  private final StratumQueue queue;
  private final StalledStrata stalled;

  /** {@code places} says where the planner can sample a table, if anywhere. */
  private Derivation(Update update, Function<Table, Optional<Table>> places) {
    this.update = update;
    this.situation = update.situation();
    this.transaction = update.transaction();
    this.stalled = update.stalled();
    this.sampling =
        update.isProgramEdited()
                && !update.catalog().isOutdated()
                && !situation.storedStrata().isEmpty()
            ? Optional.of(new Sampling(update, places))
            : Optional.empty();
    this.planner =
        new Planner(
            update.catalog().traits(),
            update.options().strategy(),
            situation,
            sampling.map(
                it ->
                    new Rewriter(
                        update.program().strata(),
                        situation,
                        it.profiles(),
                        update.options().searching())));
    this.queue = new StratumQueue(update.outline().strata());
    if (update.isProgramEdited()) {
      queue.addAll();
    } else {
      situation.touched().forEach(queue::addReadersOf);
      stalled.due().forEach(queue::add);
    }
  }

  /** Brings the derived rows up to date, and checks the assertions. */
  static void run(Update update) {
    var derivation = new Derivation(update, Optional::of);
    for (var next = derivation.queue.next(); next != null; next = derivation.queue.next()) {
      derivation.perform(next, derivation.plan(next.stratum()));
    }
    derivation.stalled.requireAssertionsChecked();
    update.retirement().clearHidden();
    derivation.sampling.ifPresent(Sampling::save);
    Assertions.check(update);
  }

  /** Records what {@link #run} should do, and runs nothing. */
  static void estimate(Update update) {
    var derivation = new Derivation(update, table -> beforeAnyStep(update, table));
    for (var next = derivation.queue.next(); next != null; next = derivation.queue.next()) {
      derivation.foresee(next.stratum(), derivation.plan(next.stratum()));
    }
  }

  /** Builds every stratum that is not stalled anew, and records how its stored rows differ. */
  static void compare(Update update) {
    var derivation = new Derivation(update, Optional::of);
    derivation.queue.addAll();
    for (var next = derivation.queue.next(); next != null; next = derivation.queue.next()) {
      if (!derivation.stalled.held().containsKey(next.stratum().nodes().get(0).name())) {
        derivation.perform(next, derivation.planner.compare(next.stratum()));
      }
    }
  }

  private StratumPlan plan(Stratum stratum) {
    if (stalled.isAllWell()) {
      return planner.plan(stratum);
    }
    StalledStrata.Verdict verdict = stalled.judge(stratum);
    stratum.names().stream().filter(stalled::hasTurned).forEach(queue::addReadersOf);
    if (verdict == StalledStrata.Verdict.HOLD) {
      return StratumPlan.NOTHING;
    }
    ConsortException suspicion = stalled.suspicionOf(stratum);
    if (suspicion != null) {
      update
          .options()
          .progress()
          .accept("finding the rows on which " + stratum.shownNames() + " fails");
      throw stalled.failed(stratum, FailingRows.explain(update, planner, stratum, suspicion));
    }
    return verdict == StalledStrata.Verdict.REBUILD
        ? planner.rebuild(stratum, "it was stalled")
        : planner.plan(stratum);
  }

  private void perform(StratumOutline outline, StratumPlan plan) {
    if (plan.method() == Method.UNCHANGED) {
      return;
    }
    Stratum stratum = outline.stratum();
    update.options().progress().accept(outline.activity());
    long start = System.nanoTime();
    Method method = runSteps(stratum, plan);
    double millis = (System.nanoTime() - start) / 1e6;
    Supplier<NodeOutcome> story =
        () ->
            new NodeOutcome(
                method,
                method == plan.method() ? plan.account(transaction::count) : plan.reason(),
                plan.estimate(),
                plan.explanation());
    for (Node node : stratum.nodes()) {
      String name = node.name();
      if (situation.keepsShape(node)) {
        situation.recordChange(
            name, transaction.measure(Table.change(name)), plan.nullableIn(node));
      } else {
        situation.recordCreation(name, transaction.count(Table.rows(name)), plan.nullableIn(node));
      }
      update.outcomes().record(name, method, story);
    }
    update.outcomes().recordTime(method, plan.estimate(), millis);
    if (PlanningClock.IS_READ) {
      planner.learn(stratum, plan, method, millis);
    }
    passOn(stratum);
  }

  private void foresee(Stratum stratum, StratumPlan plan) {
    if (plan.method() == Method.UNCHANGED) {
      return;
    }
    for (Node node : stratum.nodes()) {
      String name = node.name();
      if (situation.keepsShape(node)) {
        double changed = plan.estimate().changedShare() * Math.max(1, situation.rows(name));
        long half = (long) Math.ceil(changed / 2);
        situation.recordChange(name, new Delta(half, half), plan.nullableIn(node));
      } else {
        long rows = stratum.reads().stream().mapToLong(situation::rows).max().orElse(0);
        situation.recordCreation(name, rows, plan.nullableIn(node));
      }
      update
          .outcomes()
          .record(
              name,
              plan.method(),
              () ->
                  new NodeOutcome(
                      plan.method(), plan.reason(), plan.estimate(), plan.explanation()));
    }
    passOn(stratum);
  }

  private void passOn(Stratum stratum) {
    for (Node node : stratum.nodes()) {
      if (situation.hasChange(node.name())) {
        queue.addReadersOf(node.name());
      }
      if (sampling.isPresent() && situation.isEdited(stratum)) {
        sampling.get().profiles().forget(node.name());
      }
    }
  }

  /** An estimate renames and creates no table. */
  private static Optional<Table> beforeAnyStep(Update update, Table table) {
    String node = table.node();
    boolean isStored = table.isRetired() || !update.situation().isCreated(node);
    return isStored ? Optional.of(Table.rows(update.renaming().oldName(node))) : Optional.empty();
  }

  private Method runSteps(Stratum stratum, StratumPlan plan) {
    try {
      return transaction.run(plan.steps()) ? plan.method() : Method.RECOMPUTE;
    } catch (ConsortException failure) {
      List<Problem> problems =
          failure.problems().stream().map(problem -> located(problem, stratum)).toList();
      throw stalled.failed(stratum, new ConsortException(problems, failure));
    }
  }

  /** The database says what failed but not where, so every definition that could have is named. */
  private static Problem located(Problem problem, Stratum stratum) {
    if (problem.category() != Problem.Category.EVALUATION || problem.place().isKnown()) {
      return problem;
    }
    boolean anyCanFail = stratum.terms().anyMatch(Term::canFail);
    List<Origin> suspects =
        stratum
            .terms()
            .filter(term -> term.origin().place().isKnown() && (term.canFail() || !anyCanFail))
            .map(Term::origin)
            .distinct()
            .sorted(Comparator.comparing(Origin::place))
            .toList();
    String rule =
        suspects.size() == 1 && !suspects.get(0).rule().isEmpty()
            ? " by rule `" + suspects.get(0).rule() + "`"
            : "";
    Problem located =
        Problem.of(
                problem.category(),
                problem.message() + " while computing `" + stratum.shownNames() + "`" + rule)
            .coded(problem.code())
            .withHelp(problem.help());
    for (Origin origin : suspects) {
      located =
          located.place().isKnown()
              ? located.withNote("or here", origin.place())
              : located.at(origin.place());
    }
    return located;
  }
}
