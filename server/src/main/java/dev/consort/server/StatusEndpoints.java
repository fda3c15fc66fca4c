package dev.consort.server;

import dev.consort.project.Project;
import dev.consort.server.http.Access;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Json;
import dev.consort.server.http.Metrics;
import dev.consort.server.http.Routes;

/** What the server says of itself: its health, its metrics and its API. */
final class StatusEndpoints implements Endpoints {
  private final Project project;

  StatusEndpoints(Project project) {
    this.project = project;
  }

  @Override
  public void register(Routes routes) {
    routes.describe("status");
    routes.get(
        "/api/health",
        Access.PUBLIC,
        context -> Json.send(context, Json.object().put("status", "ok")));
    routes.get(
        "/api/openapi.json", Access.PUBLIC, context -> Json.send(context, routes.description()));
    Metrics metrics = routes.metrics();
    routes.get(
        "/api/metrics",
        Access.READ,
        context -> context.contentType(Metrics.CONTENT_TYPE).result(metrics.text()));
    metrics.gauge("consort_version", "The latest committed version.", project::version);
    Runtime runtime = Runtime.getRuntime();
    metrics.gauge(
        "consort_heap_bytes",
        "Java heap in use.",
        () -> runtime.totalMemory() - runtime.freeMemory());
  }
}
