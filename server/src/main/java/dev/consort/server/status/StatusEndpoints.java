package dev.consort.server.status;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Health;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import dev.consort.project.status.HealthWatch;
import dev.consort.server.http.Access;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Json;
import dev.consort.server.http.Metrics;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import java.util.List;
import java.util.function.Supplier;

/** What the server says of itself: its health, its status, its metrics and its API. */
public final class StatusEndpoints implements Endpoints {
  private final Project project;
  private final Supplier<Project> edited;
  private final HealthWatch health;

  /** {@code edited} gives the project under its settings as they now are. */
  public StatusEndpoints(Project project, Supplier<Project> edited) {
    this.project = project;
    this.edited = edited;
    this.health = project.following().health();
    project.following().look();
  }

  @Override
  public void register(Routes routes) {
    routes.describe("status");
    routes.get("/api/health", Access.PUBLIC, this::sendHealth);
    routes.get(
        "/api/status",
        Access.READ,
        context -> Json.send(context, StatusJson.of(project.status(), waitingFiles())));
    routes.get(
        "/api/openapi.json", Access.PUBLIC, context -> Json.send(context, routes.description()));
    Metrics metrics = routes.metrics();
    routes.get(
        "/api/metrics",
        Access.READ,
        context ->
            context
                .contentType(Metrics.CONTENT_TYPE)
                .result(
                    metrics.text()
                        + StatusMetrics.text(project.status(), health.failures().sum())));
    metrics.gauge("consort_version", "The latest committed version.", project::version);
    Runtime runtime = Runtime.getRuntime();
    metrics.gauge(
        "consort_heap_bytes",
        "Java heap in use.",
        () -> runtime.totalMemory() - runtime.freeMemory());
  }

  /** A stall is no 503, or whatever restarts a server on that would stop all that still works. */
  private void sendHealth(Context context) {
    Health now = health.now();
    Json.send(
        context.status(now.outage().isEmpty() ? 200 : 503),
        Json.object().put("status", now.word()));
  }

  private List<String> waitingFiles() {
    Project current;
    try {
      current = edited.get();
    } catch (ConsortException unusable) {
      return List.of(Settings.FILE);
    }
    return current.waitingFiles();
  }
}
