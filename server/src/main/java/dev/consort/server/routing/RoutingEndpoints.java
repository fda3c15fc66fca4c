package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.broker.Outcome;
import dev.consort.broker.message.Message;
import dev.consort.server.http.Access;
import dev.consort.server.http.AnswerSpool;
import dev.consort.server.http.BodyMembers;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.EventId;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Idempotency;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import dev.consort.server.http.RequestBody;
import dev.consort.server.http.Routes;
import dev.consort.server.routing.Subscriptions.Stored;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /api/broker}: subscriptions, messages, and streams of results. */
public final class RoutingEndpoints implements Endpoints {
  private static final String SUBSCRIPTION = "/api/broker/subscriptions/{id}";
  private static final Pattern ID =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.:@-]{0,199}");

  private final StoreFile file;
  private final List<String> hosts;
  private final RoutingLimits limits;
  private @Nullable LazyRouter router;

  /** For the project in this folder, whose webhooks may go to these hosts. */
  public RoutingEndpoints(Path project, List<String> webhookHosts) {
    this(project, webhookHosts, RoutingLimits.DEFAULT);
  }

  RoutingEndpoints(Path project, List<String> hosts, RoutingLimits limits) {
    this.file = StoreFile.of(project);
    this.hosts = hosts;
    this.limits = limits;
  }

  @Override
  public void register(Routes routes) {
    router = new LazyRouter(file, hosts, limits, routes.metrics());
    routes.describe("routing");
    routes.get("/api/broker/subscriptions", Access.READ, this::list);
    routes.get(SUBSCRIPTION, Access.READ, this::show);
    routes.put(SUBSCRIPTION, Access.WRITE, this::put);
    routes.delete(SUBSCRIPTION, Access.WRITE, this::delete);
    routes.events(SUBSCRIPTION + "/results", Access.READ, this::follow);
    routes.post(
        "/api/broker/messages",
        Access.WRITE,
        context -> publish(context, routes.limits().bodyBytes()));
    routes.post("/api/broker/try", Access.READ, RoutingEndpoints::tryOut);
  }

  @Override
  public void close() {
    if (router != null) {
      router.close();
    }
  }

  private void list(Context context) {
    context.contentType("application/x-ndjson");
    router()
        .forEach(
            subscription -> {
              try {
                AnswerSpool.of(context).write((json(subscription) + "\n").getBytes(UTF_8));
              } catch (IOException diskFull) {
                throw new UncheckedIOException(diskFull);
              }
            });
  }

  private void show(Context context) {
    String id = context.pathParam("id");
    Json.send(context, json(router().find(id).orElseThrow(() -> Subscriptions.unknown(id))));
  }

  private void put(Context context) {
    String id = context.pathParam("id");
    if (!ID.matcher(id).matches()) {
      throw Refusal.badRequest(
          "an id has up to 200 letters, digits and `_.:@-`, and starts with a letter, a digit or `_`");
    }
    BodyMembers given =
        BodyMembers.of(context, "query", "webhook", "headers", "secret", "when_full");
    boolean isNew = router().put(id, given.text("query"), webhook(given));
    Json.send(context.status(isNew ? 201 : 200), Json.object().put("id", id).put("created", isNew));
  }

  private static @Nullable Webhook webhook(BodyMembers given) {
    if (!given.has("webhook")) {
      if (Stream.of("headers", "secret", "when_full").anyMatch(given::has)) {
        throw Refusal.badRequest("`headers`, `secret` and `when_full` need a `webhook`");
      }
      return null;
    }
    return Webhook.parse(
        given.text("webhook"),
        WebhookHeaders.checked(
            given.textsByName("headers"), given.optionalText("secret").orElse(null)),
        given.has("when_full")
            ? given.choice("when_full", Webhook.WhenFull.values())
            : Webhook.WhenFull.REFUSE);
  }

  private void delete(Context context) {
    String id = context.pathParam("id");
    if (!router().delete(id)) {
      throw Subscriptions.unknown(id);
    }
    context.status(204);
  }

  private void follow(Context context, EventStream stream) {
    String position =
        stream.lastEventId() != null ? stream.lastEventId() : context.queryParam("after");
    EventId after = position == null ? EventId.START : EventId.parse(position);
    router().streams().follow(context.pathParam("id"), after, stream);
  }

  private void publish(Context context, int mostBytes) {
    for (String parameter : context.queryParamMap().keySet()) {
      if (!List.of("split", "").contains(parameter) || context.queryParams("split").size() > 1) {
        throw Refusal.badRequest("a message takes no parameter but one `split`");
      }
    }
    String split = context.queryParam("split");
    byte[] xml =
        PostedMessages.unzipped(
            RequestBody.of(context), context.header("Content-Encoding"), mostBytes);
    String name = Idempotency.key(context);
    IdempotencyKey key = name == null ? null : new IdempotencyKey(name, xml, split);
    List<Message> messages = PostedMessages.read(xml, context.header("Content-Type"), split);
    Receipt receipt = router().publish(messages, split != null, key);
    if (receipt.isReplay()) {
      Idempotency.markReplayed(context);
    }
    context.contentType("application/json").result(receipt.json().getBytes(UTF_8));
  }

  private static void tryOut(Context context) {
    BodyMembers given = BodyMembers.of(context, "query", "message");
    Outcome outcome = Language.tryOut(given.text("query"), given.text("message"));
    if (!outcome.failures().isEmpty()) {
      String cause = Language.describe(outcome.failures().get(0));
      throw new Refusal(400, Problem.of(Category.EVALUATION, cause).at(Place.of("query")));
    }
    boolean isDelivered = !outcome.deliveries().isEmpty();
    String result = isDelivered ? outcome.deliveries().get(0).result() : "";
    Json.send(context, Json.object().put("delivered", isDelivered).put("result", result));
  }

  private ObjectNode json(Stored subscription) {
    ObjectNode json = Json.object().put("id", subscription.id()).put("query", subscription.query());
    json.put("kept", subscription.kept()).put("failed", subscription.failures());
    if (subscription.lastFailure() != null) {
      json.put("last_failure", subscription.lastFailure());
    }
    if (subscription.webhook() != null) {
      ObjectNode webhook =
          json.putObject("webhook").put("origin", subscription.webhook().toString());
      webhook.put("unsent", subscription.unsent()).put("missed", subscription.missed());
      WebhookHeaders headers = subscription.webhook().headers();
      headers.names().forEach(name -> webhook.withArrayProperty("headers").add(name));
      if (headers.secret() != null) {
        webhook.put("signed", true);
      }
      if (subscription.webhook().whenFull() == Webhook.WhenFull.DROP) {
        webhook.put("when_full", "drop");
      }
      router().trouble(subscription.id()).ifPresent(trouble -> webhook.put("error", trouble));
    }
    return json;
  }

  private Router router() {
    return requireNonNull(router).get();
  }
}
