package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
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
  private final StratumOutline outline;
  private final String firstNode;
  private final double inputRows;
  private final double ownRows;
  private final boolean isOfWindow;

  public Estimator(Traits traits, Situation situation, Stratum stratum) {
    this(traits, situation, situation.outline(stratum));
  }

  Estimator(Traits traits, Situation situation, StratumOutline outline) {
    this.traits = traits;
    this.situation = situation;
    this.outline = outline;
    this.firstNode = outline.stratum().nodes().get(0).name();
    this.isOfWindow = outline.stratum().nodes().get(0).role().kind() == NodeRole.Kind.CLOCK;
    double inputs = 0;
    for (String input : outline.inputs()) {
      inputs += (double) situation.rows(input);
    }
    double own = 0;
    for (Node node : outline.stratum().nodes()) {
      // A node that has never been built is taken to be as large as its inputs.
      boolean isBuilt = situation.keepsShape(node) || situation.isCreated(node.name());
      own += isBuilt ? (double) situation.rows(node.name()) : inputs;
    }
    this.inputRows = inputs;
    this.ownRows = own;
  }

  double recomputing(Maintenance.Effort effort) {
    return REBUILD_STATEMENTS * traits.statementMillis()
        + situation.pace(firstNode).ofBuilding() * (building(effort) + comparing());
  }

  public Estimate both(Maintenance.Effort effort) {
    double share = changedShare();
    double maintaining =
        starting(effort) + situation.pace(firstNode).ofMaintaining() * changing(share, effort);
    return new Estimate(maintaining, recomputing(effort), Math.min(1, share));
  }

  /** Records a run's pace, if the part of its cost that grows with the rows was the main one. */
  void learn(Maintenance.Effort effort, Method method, double millis) {
    Pace pace = situation.pace(firstNode);
    if (method == Method.RECOMPUTE) {
      boolean compared = outline.stratum().names().stream().noneMatch(situation::isCreated);
      double work = building(effort) + (compared ? comparing() : 0);
      if (work >= LEAST_WORK_MILLIS) {
        situation.recordPace(firstNode, pace.afterBuilding(millis / work));
      }
    } else if (method == Method.INCREMENTAL) {
      double work = changing(changedShare(), effort);
      double fixed = starting(effort);
      if (work >= Math.max(fixed, LEAST_WORK_MILLIS) && millis > 2 * fixed) {
        situation.recordPace(firstNode, pace.afterMaintaining((millis - fixed) / work));
      }
    }
  }

  /** What maintaining costs however small the change. */
  private double starting(Maintenance.Effort effort) {
    double scanned = effort.passes() * (inputRows + ownRows);
    return effort.statements() * traits.statementMillis()
        + traits.searchMillis() * scanned / MILLION;
  }

  private double changing(double share, Maintenance.Effort effort) {
    return share * effort.changeWork() * building(effort);
  }

  private double comparing() {
    return computing(ownRows * COMPARE_WORK);
  }

  private double building(Maintenance.Effort effort) {
    return computing(inputRows * READ_WORK + ownRows * effort.buildWork());
  }

  /** Each term changes by the sum of its atoms' shares, and counts by its largest input. */
  private double changedShare() {
    double changed = 0;
    double total = 0;
    for (List<Atom.Read> reads : outline.readsByTerm()) {
      double size = 1;
      for (Atom.Read read : reads) {
        size = Math.max(size, rowsEitherSide(read.table().node()));
      }
      total += size;
      for (Atom.Read read : reads) {
        changed += size * share(read, size);
      }
    }
    return total == 0 ? 0 : changed / total;
  }

  /**
   * One more row in a short list of exceptions doubles the list, but seldom bars half the rows.
   * Likewise a window's edge is one row, and meets only the times of its own minute.
   */
  private double share(Atom.Read read, double termRows) {
    String node = read.table().node();
    double own = rowsEitherSide(node);
    boolean isException = read instanceof Atom.Absent || isOfWindow;
    return situation.delta(node).size()
        / (isException ? Math.max(own, termRows / ROWS_PER_EXCEPTION) : own);
  }

  private double rowsEitherSide(String node) {
    Delta delta = situation.delta(node);
    return (double)
        Math.max(1, situation.rows(node) + Math.max(0, delta.deleted() - delta.inserted()));
  }

  private double computing(double rows) {
    return traits.computeMillis() * rows / MILLION;
  }
}
