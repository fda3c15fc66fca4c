package dev.consort.server.reading;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.Status;
import dev.consort.server.http.Access;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.util.List;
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
    Comparing comparing = new Comparing(project);
    VersionHistory history = new VersionHistory(project.history());
    routes.get("/api/relations", Access.READ, reading(Relations::all));
    routes.get("/api/relations/{name}", Access.READ, reading(relations::one));
    routes.get(
        "/api/relations/{name}/rows",
        Access.READ,
        reading(
            (context, snapshot) -> {
              warn(context, snapshot.stalledUnder(Relations.named(context, snapshot).name()));
              rows.rows(context, snapshot);
            }));
    routes.get(
        "/api/relations/{name}/diff",
        Access.READ,
        context -> {
          if (context.queryParam("from") == null && context.queryParam("to") == null) {
            latest(RelationRows::diff).handle(context);
          } else {
            comparing.rows(context);
          }
        });
    routes.get("/api/diff", Access.READ, comparing::summary);
    routes.get("/api/fact-history", Access.READ, limited(comparing::events));
    routes.get("/api/conflicts", Access.READ, reading(ConflictList::send));
    routes.get("/api/history", Access.READ, latest(history::send));
    routes.get("/api/history/{version}", Access.READ, latest(history::one));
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
    routes.get(path, Access.READ, limited(answering));
    routes.post(path, Access.READ, limited(answering));
  }

  private static Handler limited(Answering answering) {
    return context ->
        Cancellation.within(
            TIME_LIMIT,
            () -> {
              answering.handle(context);
              return true;
            });
  }

  /** Says which version an answer is of, and why it may differ from what was served then. */
  static void describe(Context context, EventId version, List<String> caveats) {
    context.header("Consort-Version", version.toString());
    if (!caveats.isEmpty()) {
      context.header("Consort-Caveat", String.join("; ", caveats).replaceAll("[^ -~]", "?"));
    }
  }

  /** Gives the oldest version at which something behind an answer is stalled, if anything is. */
  static void warn(Context context, List<Status.Stalled> stalled) {
    stalled.stream()
        .mapToLong(Status.Stalled::version)
        .min()
        .ifPresent(oldest -> context.header("Consort-Stalled", Long.toString(oldest)));
  }

  /** Answers from the latest version, or from the one that `at` names. */
  private Answering reading(BiConsumer<Context, Snapshot> answer) {
    return context ->
        answer(
            context,
            Parameters.at(context).map(at -> project.history().at(at)).orElseGet(project::snapshot),
            answer);
  }

  private Answering latest(BiConsumer<Context, Snapshot> answer) {
    return context -> answer(context, project.snapshot(), answer);
  }

  private static void answer(
      Context context, Snapshot snapshot, BiConsumer<Context, Snapshot> answer) {
    try (snapshot) {
      describe(context, EventId.of(snapshot), snapshot.caveats());
      answer.accept(context, snapshot);
    }
  }

  /** A handler that throws nothing checked. */
  @FunctionalInterface
  private interface Answering extends Handler {
    @Override
    void handle(Context context);
  }
}
