package dev.consort.planner;

import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Traits;
import java.util.List;

/** Prices the two strategies from row counts alone, without asking the database. */
final class Estimator {
  private static final double MILLION = 1e6;
  private static final int REBUILD_STATEMENTS = 4;

  /** Reading an input row for a build, against computing an output row. */
  private static final double READ_WORK = 0.2;

  /** Comparing a rebuilt row with the stored ones, likewise. */
  private static final double COMPARE_WORK = 1;

  private final Traits traits;
  private final Situation situation;

  Estimator(Traits traits, Situation situation) {
    this.traits = traits;
    this.situation = situation;
  }

  double recomputing(Stratum stratum, Maintenance.Effort effort) {
    return REBUILD_STATEMENTS * traits.statementMillis()
        + building(stratum, effort)
        + computing(ownRows(stratum) * COMPARE_WORK);
  }

  Estimate both(Stratum stratum, Maintenance.Effort effort) {
    double share = changedShare(stratum);
    double scanned = effort.passes() * (inputRows(stratum) + ownRows(stratum));
    double maintaining =
        effort.statements() * traits.statementMillis()
            + traits.scanMillis() * scanned / MILLION
            + share * effort.changeWork() * building(stratum, effort);
    return new Estimate(maintaining, recomputing(stratum, effort), Math.min(1, share));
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
      changed +=
          size
              * inputs.stream()
                  .mapToDouble(input -> situation.delta(input).size() / rowsEitherSide(input))
                  .sum();
    }
    return total == 0 ? 0 : changed / total;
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
            node -> situation.keepsShape(node) ? situation.rows(node.name()) : inputRows(stratum))
        .sum();
  }

  private double computing(double rows) {
    return traits.computeMillis() * rows / MILLION;
  }
}
