package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.costs.Pace;
import java.util.List;

/**
 * Prices the two strategies for a change of data, without asking the database. The stratum is
 * stored, so its size needs no estimate: row counts give the work, and past runs its pace.
 */
public final class Estimator {
  private static final double MILLION = 1e6;
  private static final int REBUILD_STATEMENTS = 4;
  private static final double LEAST_WORK_MILLIS = 20;

  /** Reading an input row for a build, against computing an output row. */
  private static final double READ_WORK = 0.2;

  /** Comparing a rebuilt row with the stored ones, likewise. */
  private static final double COMPARE_WORK = 1;

  /** How many of a term's rows one row of a short negated list is taken to bar. */
  private static final double ROWS_PER_EXCEPTION = 100;

  private final Traits traits;
  private final Situation situation;

  public Estimator(Traits traits, Situation situation) {
    this.traits = traits;
    this.situation = situation;
  }

  double recomputing(Stratum stratum, Maintenance.Effort effort) {
    return REBUILD_STATEMENTS * traits.statementMillis()
        + situation.pace(stratum).ofBuilding() * (building(stratum, effort) + comparing(stratum));
  }

  public Estimate both(Stratum stratum, Maintenance.Effort effort) {
    double share = changedShare(stratum);
    double maintaining =
        starting(stratum, effort)
            + situation.pace(stratum).ofMaintaining() * changing(stratum, effort);
    return new Estimate(maintaining, recomputing(stratum, effort), Math.min(1, share));
  }

  /** Records a run's pace, if the part of its cost that grows with the rows was the main one. */
  void learn(Stratum stratum, Maintenance.Effort effort, Method method, double millis) {
    Pace pace = situation.pace(stratum);
    if (method == Method.RECOMPUTE) {
      boolean compared = stratum.names().stream().noneMatch(situation::isCreated);
      double work = building(stratum, effort) + (compared ? comparing(stratum) : 0);
      if (work >= LEAST_WORK_MILLIS) {
        situation.recordPace(stratum, pace.afterBuilding(millis / work));
      }
    } else if (method == Method.INCREMENTAL) {
      double work = changing(stratum, effort);
      double fixed = starting(stratum, effort);
      if (work >= Math.max(fixed, LEAST_WORK_MILLIS) && millis > 2 * fixed) {
        situation.recordPace(stratum, pace.afterMaintaining((millis - fixed) / work));
      }
    }
  }

  /** What maintaining costs however small the change. */
  private double starting(Stratum stratum, Maintenance.Effort effort) {
    double scanned = effort.passes() * (inputRows(stratum) + ownRows(stratum));
    return effort.statements() * traits.statementMillis() + traits.scanMillis() * scanned / MILLION;
  }

  private double changing(Stratum stratum, Maintenance.Effort effort) {
    return changedShare(stratum) * effort.changeWork() * building(stratum, effort);
  }

  private double comparing(Stratum stratum) {
    return computing(ownRows(stratum) * COMPARE_WORK);
  }

  private double building(Stratum stratum, Maintenance.Effort effort) {
    return computing(inputRows(stratum) * READ_WORK + ownRows(stratum) * effort.buildWork());
  }

  /** Each term changes by the sum of its atoms' shares, and counts by its largest input. */
  private double changedShare(Stratum stratum) {
    double changed = 0;
    double total = 0;
    for (Term term : stratum.terms().toList()) {
      List<String> inputs = term.reads().map(read -> read.table().node()).toList();
      double size = inputs.stream().mapToDouble(this::rowsEitherSide).max().orElse(1);
      total += size;
      changed += size * term.reads().mapToDouble(read -> share(read, size)).sum();
    }
    return total == 0 ? 0 : changed / total;
  }

  /** One more row in a short list of exceptions doubles the list, but seldom bars half the rows. */
  private double share(Atom.Read read, double termRows) {
    String node = read.table().node();
    double own = rowsEitherSide(node);
    boolean isException = read instanceof Atom.Absent;
    return situation.delta(node).size()
        / (isException ? Math.max(own, termRows / ROWS_PER_EXCEPTION) : own);
  }

  private double rowsEitherSide(String node) {
    Delta delta = situation.delta(node);
    return (double)
        Math.max(1, situation.rows(node) + Math.max(0, delta.deleted() - delta.inserted()));
  }

  private double inputRows(Stratum stratum) {
    return stratum.reads().stream().mapToDouble(situation::rows).sum();
  }

  /** A node that has never been built is taken to be as large as its inputs. */
  private double ownRows(Stratum stratum) {
    return stratum.nodes().stream()
        .mapToDouble(
            node ->
                situation.keepsShape(node) || situation.isCreated(node.name())
                    ? situation.rows(node.name())
                    : inputRows(stratum))
        .sum();
  }

  private double computing(double rows) {
    return traits.computeMillis() * rows / MILLION;
  }
}
