package dev.consort.algebra.plan;

import java.util.Locale;

/** How a node was, or would be, brought up to date. */
public enum Method {
  UNCHANGED,
  /** A source took in rows. */
  LOAD,
  /** Only its change was computed, from its inputs' changes. */
  INCREMENTAL,
  /** Its definition is new or edited, and it was computed from stored results. */
  ADAPT,
  /** It was built anew from its inputs. */
  RECOMPUTE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
