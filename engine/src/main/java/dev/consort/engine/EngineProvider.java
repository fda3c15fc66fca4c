package dev.consort.engine;

/** Opens an engine that is not built in. {@link Engines} finds these by {@code ServiceLoader}. */
public interface EngineProvider {
  /** What its URLs start with, before the colon. */
  String scheme();

  Engine open(Engines.Address address);
}
