package dev.consort.broker;

import dev.consort.broker.paths.Dtd;
import dev.consort.broker.plan.Optimization;
import dev.consort.broker.values.QueryRun;
import java.util.EnumSet;
import java.util.Set;

/**
 * How a {@link Broker} works.
 *
 * @param saxon whether Saxon runs what the shared engine cannot. If not, such a query is refused
 * @param results whether deliveries carry their results
 * @param steps the work that the shared engine will do for one subscription on one message
 * @param resultCharacters the length of the longest result
 */
public record BrokerOptions(
    boolean saxon,
    boolean results,
    Dtd dtd,
    Set<Optimization> optimizations,
    long steps,
    long resultCharacters) {

  public static final BrokerOptions DEFAULT =
      new BrokerOptions(
          true,
          true,
          Dtd.NONE,
          EnumSet.allOf(Optimization.class),
          QueryRun.USUAL_BUDGET,
          256L << 20);

  public BrokerOptions {
    optimizations = Set.copyOf(optimizations);
  }

  /** For queries from strangers: Saxon's time and memory have no bound, and the engine's do. */
  public BrokerOptions sharedEngineOnly() {
    return new BrokerOptions(false, results, dtd, optimizations, steps, resultCharacters);
  }

  public BrokerOptions withoutResults() {
    return new BrokerOptions(saxon, false, dtd, optimizations, steps, resultCharacters);
  }

  public BrokerOptions withDtd(Dtd promise) {
    return new BrokerOptions(saxon, results, promise, optimizations, steps, resultCharacters);
  }

  public BrokerOptions withOptimizations(Set<Optimization> chosen) {
    return new BrokerOptions(saxon, results, dtd, chosen, steps, resultCharacters);
  }

  public BrokerOptions withLimits(long mostSteps, long mostResultCharacters) {
    return new BrokerOptions(saxon, results, dtd, optimizations, mostSteps, mostResultCharacters);
  }
}
