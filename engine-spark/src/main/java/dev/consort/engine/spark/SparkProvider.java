package dev.consort.engine.spark;

import dev.consort.engine.Engine;
import dev.consort.engine.EngineProvider;
import dev.consort.engine.Engines;

/** Opens {@code spark://} URLs. */
public final class SparkProvider implements EngineProvider {
  @Override
  public String scheme() {
    return "spark";
  }

  @Override
  public Engine open(Engines.Address address) {
    return new SparkEngine(address);
  }
}
