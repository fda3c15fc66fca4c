package dev.consort.server.changes;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.formats.Input;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Submission;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.Access;
import dev.consort.server.http.BodyMembers;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Idempotency;
import dev.consort.server.http.Json;
import dev.consort.server.http.Metrics;
import dev.consort.server.http.Refusal;
import dev.consort.server.http.RequestBody;
import dev.consort.server.http.Routes;
import dev.consort.server.status.HealthEvents;
import io.javalin.http.Context;
import java.io.ByteArrayInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code POST} and {@code GET /api/changes}. */
public final class ChangeEndpoints implements Endpoints {
  private final Project project;
  private final ChangeFeed feed;
  private final ChangeQueue queue;
  private volatile @Nullable SpeltReport lastAnswer;

  private record SpeltReport(Report report, String json) {}

  public ChangeEndpoints(Project project, Consumer<Throwable> failures) {
    this.project = project;
    var commits = project.groupCommit(WriteOptions.DEFAULT.by(BodyMembers.ANY_CLIENT));
    this.feed = new ChangeFeed(project, failures);
    this.queue = new ChangeQueue(commits);
  }

  @Override
  public void register(Routes routes) {
    routes.describe("changes");
    Metrics metrics = routes.metrics();
    metrics.gauge("consort_changes_waiting", "Requests that wait for a commit.", queue::size);
    LongAdder commits = metrics.counter("consort_commits_total", "Versions this server has made.");
    project.listen((report, snapshot) -> commits.increment());
    Metrics.Histogram latency =
        metrics.histogram("consort_change_seconds", "From a change's arrival to its durability.");
    routes.post(
        "/api/changes",
        Access.WRITE,
        context -> {
          long start = System.nanoTime();
          submit(context);
          latency.record(System.nanoTime() - start);
        });
    routes.events("/api/changes", Access.READ, this::subscribe);
  }

  @Override
  public void close() {
    queue.close();
    feed.close();
  }

  private void submit(Context context) {
    byte[] body = RequestBody.of(context);
    if (body.length > 0 && body[0] == 0x1f) {
      // Unzipped, it could be of any size.
      throw new Refusal(415, Problem.of(Category.UNSUPPORTED, "the body may not be compressed"));
    }
    Input lines = new Input("request", () -> new ByteArrayInputStream(body));
    var submission =
        new Submission(lines, body.length, key(context, body), new CompletableFuture<>());
    queue.add(submission);
    Submission.Outcome outcome = await(submission);
    if (outcome.kind() == Submission.Kind.KEY_REUSED) {
      throw Idempotency.reused();
    }
    if (outcome.kind() == Submission.Kind.REPEATED) {
      Idempotency.markReplayed(context);
    }
    Json.send(context, spelt(outcome.report()));
  }

  /** The requests of one version all get the same answer. */
  @SuppressWarnings("ReferenceEquality") // Comparing reports would cost as much as spelling one.
  private String spelt(Report report) {
    SpeltReport last = lastAnswer;
    if (last == null || last.report() != report) {
      last = new SpeltReport(report, ReportJson.of(report));
      lastAnswer = last;
    }
    return last.json();
  }

  private static Submission.@Nullable Key key(Context context, byte[] body) {
    String name = Idempotency.key(context);
    return name == null
        ? null
        : new Submission.Key(name, HexFormat.of().formatHex(Digests.sha256().digest(body)));
  }

  private Submission.Outcome await(Submission submission) {
    Cancellation caller = Cancellation.current();
    try (var unused = caller.watch(() -> queue.withdraw(submission))) {
      return submission.outcome().join();
    } catch (CancellationException withdrawn) {
      caller.check();
      throw withdrawn;
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }

  private void subscribe(Context context, EventStream stream) {
    boolean wantsStatus = flag(context, "status", false);
    Set<String> nodes = nodes(context.queryParams("relation"));
    var subscriber =
        new Subscriber(stream, feed.recent(), feed.earlier(), nodes, flag(context, "rows", true));
    context.header("Consort-Version", subscriber.position().toString());
    feed.subscribers().add(stream);
    try {
      if (wantsStatus) {
        HealthEvents.beside(project.following().health(), stream, subscriber::follow);
      } else {
        subscriber.follow();
      }
    } finally {
      feed.subscribers().remove(stream);
    }
  }

  private static boolean flag(Context context, String name, boolean otherwise) {
    String value = Objects.requireNonNullElse(context.queryParam(name), String.valueOf(otherwise));
    if (!List.of("true", "false").contains(value)) {
      throw Refusal.badRequest("`" + name + "` must be true or false");
    }
    return value.equals("true");
  }

  /** One at a time, so that subscribers who come back together share a connection. */
  private synchronized Set<String> nodes(List<String> names) {
    if (names.isEmpty()) {
      return Set.of();
    }
    try (Snapshot snapshot = project.snapshot()) {
      return names.stream().map(name -> snapshot.relation(name).node()).collect(Collectors.toSet());
    }
  }
}
