package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Stratum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stratum, with what each write would otherwise work out about it again. */
public final class StratumOutline {
  private final Stratum stratum;
  private final int position;
  private @Nullable Worked reads;
  private @Nullable KnownPlans plans;

  private record Worked(List<String> inputs, List<List<Atom.Read>> byTerm, String activity) {}

  StratumOutline(Stratum stratum, int position) {
    this.stratum = stratum;
    this.position = position;
  }

  public Stratum stratum() {
    return stratum;
  }

  /** What to tell a user who waits for it. */
  public String activity() {
    return reads().activity();
  }

  int position() {
    return position;
  }

  /** The nodes of earlier strata that it reads. */
  List<String> inputs() {
    return reads().inputs();
  }

  List<List<Atom.Read>> readsByTerm() {
    return reads().byTerm();
  }

  KnownPlans plans() {
    if (plans == null) {
      plans = new KnownPlans(this);
    }
    return plans;
  }

  private Worked reads() {
    if (reads == null) {
      reads =
          new Worked(
              stratum.reads(),
              stratum.terms().map(term -> term.reads().toList()).toList(),
              "computing " + stratum.shownNames());
    }
    return reads;
  }
}
