package dev.consort.server.http;

/** One group of endpoints, and whatever it keeps while the server runs. */
public interface Endpoints extends AutoCloseable {
  /** Adds its routes, its part of the OpenAPI document and its metrics. */
  void register(Routes routes);

  /** Called once requests have ended, while the project is still open. */
  @Override
  default void close() {}
}
