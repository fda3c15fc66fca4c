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
import dev.consort.engine.Transaction;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.StratumPlan;
import dev.consort.planner.edits.Rewriter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Carries the sources' changes and the program's edits through every stratum, in order. */
final class Derivation {
  private final Update update;
  private final Situation situation;
  private final Transaction transaction;
  private final Optional<Sampling> sampling;
  private final Planner planner;

  Derivation(Update update) {
    this.update = update;
    this.situation = update.situation();
    this.transaction = update.transaction();
    this.sampling =
        update.isProgramEdited() && !situation.storedStrata().isEmpty()
            ? Optional.of(new Sampling(update))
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
  }

  Update ofChanges() {
    if (!update.isNewVersion()) {
      return update;
    }
    derive(planner::plan);
    update.retirement().clearHidden();
    sampling.ifPresent(Sampling::save);
    if (update.mode() == Update.Mode.RUN) {
      Assertions.check(update);
    }
    return update;
  }

  Update fromScratch() {
    derive(planner::compare);
    return update;
  }

  private void derive(Function<Stratum, StratumPlan> plans) {
    for (Stratum stratum : update.program().strata()) {
      if (stratum.nodes().get(0) instanceof Node.Source) {
        continue;
      }
      StratumPlan plan = plans.apply(stratum);
      if (plan.method() != Method.UNCHANGED) {
        long start = System.nanoTime();
        Method method = update.mode() == Update.Mode.RUN ? run(stratum, plan) : plan.method();
        double millis = (System.nanoTime() - start) / 1e6;
        boolean maintained = update.mode() == Update.Mode.RUN && method == plan.method();
        String reason = maintained ? plan.account(transaction::count) : plan.reason();
        for (Node node : stratum.nodes()) {
          record(node, stratum, plan);
          update
              .outcomes()
              .record(
                  node.name(), new Outcome(method, reason, plan.estimate(), plan.explanation()));
          if (sampling.isPresent() && situation.isEdited(stratum)) {
            sampling.get().profiles().forget(node.name());
          }
        }
        update.outcomes().recordTime(method, plan.estimate(), millis);
        planner.learn(stratum, plan, method, millis);
      }
    }
  }

  private Method run(Stratum stratum, StratumPlan plan) {
    update.options().progress().accept("computing " + stratum.shownNames());
    try {
      return transaction.run(plan.steps()) ? plan.method() : Method.RECOMPUTE;
    } catch (ConsortException failure) {
      throw new ConsortException(
          failure.problems().stream().map(problem -> located(problem, stratum)).toList(), failure);
    }
  }

  private void record(Node node, Stratum stratum, StratumPlan plan) {
    String name = node.name();
    List<Boolean> nullable = Objects.requireNonNull(plan.nullable().get(name));
    boolean ran = update.mode() == Update.Mode.RUN;
    if (situation.keepsShape(node)) {
      long half =
          (long) Math.ceil(plan.estimate().changedShare() * Math.max(1, situation.rows(name)) / 2);
      situation.recordChange(
          name, ran ? transaction.measure(Table.change(name)) : new Delta(half, half), nullable);
    } else {
      long rows =
          ran
              ? transaction.count(Table.rows(name))
              : stratum.reads().stream().mapToLong(situation::rows).max().orElse(0);
      situation.recordCreation(name, rows, nullable);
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
