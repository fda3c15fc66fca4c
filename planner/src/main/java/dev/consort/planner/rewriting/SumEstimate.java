package dev.consort.planner.rewriting;

/**
 * What evaluating a sum should give and take, before its rows are netted or stored.
 *
 * @param gained the rows of its positive terms
 * @param lost those of its negative ones
 * @param isPlain whether every row has weight 1, so that none needs netting
 */
public record SumEstimate(double gained, double lost, double millis, boolean isPlain) {
  public double rows() {
    return gained + lost;
  }
}
