package dev.consort.server.reading;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.server.http.Access;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.util.function.BiConsumer;

/** Lists the endpoints that only read. */
public final class ReadingEndpoints implements Endpoints {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  private final Project project;
  private final VersionFeed versions;

  public ReadingEndpoints(Project project) {
    this.project = project;
    this.versions = new VersionFeed(project);
  }

  @Override
  public void register(Routes routes) {
    routes.describe("reading");
    Relations relations = new Relations();
    RelationRows rows = new RelationRows();
    routes.get("/api/relations", Access.READ, reading(Relations::all));
    routes.get("/api/relations/{name}", Access.READ, reading(relations::one));
    routes.get("/api/relations/{name}/rows", Access.READ, reading(rows::rows));
    routes.get("/api/relations/{name}/diff", Access.READ, reading(RelationRows::diff));
    routes.get("/api/conflicts", Access.READ, reading(ConflictList::send));
    routes.get("/api/history", Access.READ, reading(VersionHistory::send));
    routes.events("/api/versions", Access.READ, versions);
    question(routes, "/api/why", reading(Explaining::why));
    question(routes, "/api/why-not", reading(Explaining::whyNot));
    question(routes, "/api/query", context -> Querying.answer(context, project));
  }

  @Override
  public void close() {
    versions.close();
  }

  /** A question may be too long for an address, and too hard to wait for. */
  private static void question(Routes routes, String path, Answering answering) {
    Handler limited =
        context ->
            Cancellation.within(
                TIME_LIMIT,
                () -> {
                  answering.handle(context);
                  return true;
                });
    routes.get(path, Access.READ, limited);
    routes.post(path, Access.READ, limited);
  }

  private Answering reading(BiConsumer<Context, Snapshot> answer) {
    return context -> {
      try (Snapshot snapshot = project.snapshot()) {
        answer.accept(context.header("Consort-Version", EventId.of(snapshot).toString()), snapshot);
      }
    };
  }

  /** A handler that throws nothing checked. */
  @FunctionalInterface
  private interface Answering extends Handler {
    @Override
    void handle(Context context);
  }
}
