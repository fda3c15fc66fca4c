package dev.consort.server.routing;

import static dev.consort.server.routing.Routed.MESSAGES;
import static dev.consort.server.routing.Routed.SUBSCRIPTIONS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Client.Reply;
import dev.consort.server.Events;
import dev.consort.server.http.Json;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutingTest {
  private static final String KEY = "Idempotency-Key";

  @TempDir Path folder;
  private Routed server;

  @BeforeEach
  void start() {
    server = new Routed(folder);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void triesAQueryAndStoresNothing() {
    assertThat(tryOut("//b", "<?xml version='1.0' encoding='UTF-16'?><a><b>é</b></a>").body())
        .isEqualTo("{\"delivered\":true,\"result\":\"<b>é</b>\"}");
    assertThat(tryOut("//c", "<a/>").body()).isEqualTo("{\"delivered\":false,\"result\":\"\"}");
    assertThat(tryOut("//a[", "<a/>").body())
        .contains("\"file\":\"query\",\"line\":1,\"column\":5");
    assertThat(tryOut("//a", "<a>\n</b>").body()).contains("\"file\":\"message\",\"line\":2");
    assertRefused(tryOut("/a + 1", "<a>x</a>"), 400, "FORG0001");
    assertRefused(tryOut("doc('a.xml')", "<a/>"), 400, "does not support doc()");
    String endless = "count(for $a in //*, $b in //*, $c in //*, $d in //* return $d)";
    assertRefused(tryOut(endless, "<a>" + "<b/>".repeat(500) + "</a>"), 400, "50000000 steps");
    String deep = "<a>".repeat(999) + "x".repeat(100_000) + "</a>".repeat(999);
    assertRefused(tryOut("//*".repeat(9) + " = 'y'", deep), 400, "too large to try");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void subscriptionsAndTheirResultsSurviveARestart() throws IOException {
    assertThat(server.put("odd", "/n[. mod 2 = 0]", null).status()).isEqualTo(201);
    assertThat(server.put("odd", "/n[. mod 2 = 1]", null).status()).isEqualTo(200);
    server.put("gone", "/n", null).ok();
    server.put("%C3%A9", "/none", null).ok();
    server.publish(1, 3);
    server.client().send("DELETE", SUBSCRIPTIONS + "/gone", "").ok();
    List<String> ids = server.ids("odd", 2);
    restart();

    assertThat(server.reader().get(SUBSCRIPTIONS).body().lines())
        .containsExactly(
            "{\"id\":\"odd\",\"query\":\"/n[. mod 2 = 1]\",\"kept\":2,\"failed\":0}",
            "{\"id\":\"é\",\"query\":\"/none\",\"kept\":0,\"failed\":0}");
    try (Events all = server.results("odd");
        Events resumed = server.results("odd", "Last-Event-ID", ids.get(0));
        Events live = server.reader().events(SUBSCRIPTIONS + "/odd/results?after=" + ids.get(1))) {
      server.publish(4, 5);
      assertThat(all.next())
          .isEqualTo(
              new Events.Event(
                  ids.get(0),
                  "result",
                  "{\"message\":1,\"subscription\":\"odd\",\"result\":\"<n>1</n>\"}"));
      assertThat(List.of(resumed.next().number(), resumed.next().number())).containsExactly(3L, 5L);
      assertThat(live.next().number()).isEqualTo(5);
      server.client().send("DELETE", SUBSCRIPTIONS + "/odd", "").ok();
      assertThat(live.next()).isNull();
    }
    assertThat(server.metrics()).contains("consort_broker_queue_bytes 0\n");
  }

  @Test
  void aRetryWithItsKeyQueuesNothing() throws Exception {
    server.put("all", "/n", null).ok();
    List<Reply> together = atOnce(8, n -> server.publish("<n>1</n>", KEY, "a"));
    restart();
    assertThat(together)
        .map(Reply::body)
        .containsOnly(server.publish("<n>1</n>", KEY, "a").body())
        .containsOnly("{\"message\":1,\"results\":1,\"failed\":0}");
    assertThat(together)
        .filteredOn(reply -> reply.headers().firstValue("Idempotent-Replayed").isEmpty())
        .hasSize(1);
    assertRefused(server.publish("<n>2</n>", KEY, "a"), 422, "used with another body");
    assertThat(server.state("all").get("kept").asInt()).isEqualTo(1);

    List.of("b", "c", "d").forEach(key -> server.publish("<n/>", KEY, key).ok());
    assertThat(server.publish("<n/>", KEY, "b").json().get("message").asInt()).isEqualTo(2);
    assertThat(server.publish("<n/>", KEY, "a").json().get("message").asInt()).isEqualTo(5);
  }

  @Test
  void concurrentMessagesArriveInTheOrderOfTheirNumbers() throws Exception {
    server.put("all", "string(/n)", null).ok();
    try (Events results = server.results("all")) {
      List<Reply> replies = atOnce(100, n -> server.publish("<n>" + n + "</n>").ok());
      for (int number = 1; number <= replies.size(); number++) {
        Events.Event event = results.next();
        assertThat(event.number()).isEqualTo(number);
        Reply reply = replies.get(event.json().get("result").asInt());
        assertThat(reply.json().get("message").asInt()).isEqualTo(number);
      }
    }
  }

  @Test
  void aFailingSubscriptionIsReportedAndDisturbsNoOther() {
    server.put("sum", "/n + 1", null).ok();
    server.put("all", "/n", null).ok();
    assertThat(server.publish("<n>x</n>").body())
        .startsWith(
            "{\"message\":1,\"results\":1,\"failed\":1,\"failures\":[{\"subscription\":\"sum\"");
    assertThat(server.state("sum").get("last_failure").asText())
        .startsWith("message 1: ")
        .endsWith("(FORG0001)");
    assertThat(server.metrics())
        .contains(
            "consort_broker_subscriptions 2\n",
            "consort_broker_messages_total 1\n",
            "consort_broker_results_total 1\n",
            "consort_broker_failures_total 1\n");
  }

  @Test
  void readsAMessageInTheEncodingThatItIsSaidToHave() throws IOException {
    server.put("text", "string(/n)", null).ok();
    String latin = "<?xml version='1.0' encoding='ISO-8859-1'?><n>é&#x9b;\n</n>";
    send(latin.getBytes(ISO_8859_1), "application/xml").ok();
    send(latin.getBytes(UTF_8), "text/xml; charset=utf-8").ok();
    send("<n>é&#x9b;\r\n</n>".getBytes(UTF_16), "application/x-www-form-urlencoded").ok();
    send("\uFEFF<n>é&#x9b;\n</n>".getBytes(UTF_8), "text/xml;charset=\"UTF-8\"").ok();
    Reply mislabelled = send(latin.getBytes(ISO_8859_1), "text/xml; charset=utf-8");
    assertRefused(mislabelled, 400, "not valid");
    assertThat(mislabelled.body()).contains("read as UTF-8, the charset");
    assertRefused(send(latin.getBytes(UTF_8), "text/xml; charset=klingon"), 400, "klingon");
    try (Events results = server.results("text")) {
      for (int i = 0; i < 4; i++) {
        assertThat(results.next().data()).contains("\"result\":\"é&#x9b;\\n\"");
      }
    }
  }

  @Test
  void badRequestsAreRefusedByNameAndChangeNothing() {
    server.put("a", "/n", null).ok();
    String a = SUBSCRIPTIONS + "/a";
    assertRefused(server.put("a", "trace(/n, 'x')", null), 400, "does not support trace()");
    assertRefused(server.put("a", "1" + " ".repeat(1 << 16), null), 400, "65536 characters");
    assertRefused(server.put("a%20b", "/n", null), 400, "an id has");
    assertRefused(server.client().send("PUT", a, "{\"query\":1}"), 400, "`query` must be a text");
    assertRefused(server.client().send("PUT", a, "{}"), 400, "`query` must be a text");
    assertRefused(server.client().send("PUT", a, "{\"hook\":\"\"}"), 400, "member `hook`");
    assertRefused(server.client().send("DELETE", a + "b", ""), 404, "no subscription \"ab\"");
    assertRefused(server.reader().get(a + "b/results"), 404, "no subscription \"ab\"");
    assertRefused(server.reader().get(a + "/results?after=x"), 400, "an id that the server gave");
    assertRefused(server.reader().get(a + "/results?after=1"), 410, "the latest is 0");
    assertRefused(server.publish("<n>"), 400, "EOF");
    assertRefused(server.publish("<n/>", KEY, "k".repeat(256)), 400, "255 characters");
    assertRefused(server.publish("<n>" + "x".repeat(1 << 20) + "</n>"), 413, "results add up");
    assertThat(Routed.put(server.reader(), "a", "/m", null).status()).isEqualTo(403);
    assertThat(server.reader().send("DELETE", a, "").status()).isEqualTo(403);
    assertThat(server.reader().post(MESSAGES, "<n/>").status()).isEqualTo(403);
    assertThat(server.reader().withToken(null).get(a + "/results").status()).isEqualTo(401);
    assertThat(server.publish("<n/>").body()).startsWith("{\"message\":1,\"results\":1");

    List.of("b", "c", "d", "e", "e").forEach(id -> server.put(id, "/n", null).ok());
    assertRefused(server.put("f", "/n", null), 409, "limit of 5 subscriptions");
  }

  private void restart() {
    stop();
    start();
  }

  private Reply tryOut(String query, String message) {
    String body = Json.object().put("query", query).put("message", message).toString();
    return server.reader().post("/api/broker/try", body);
  }

  private Reply send(byte[] message, String type) {
    var request = server.client().request(MESSAGES, "Content-Type", type);
    return server.client().send(request.POST(BodyPublishers.ofByteArray(message)));
  }

  private static List<Reply> atOnce(int count, IntFunction<Reply> request) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      List<Reply> replies = new ArrayList<>();
      for (Future<Reply> reply :
          threads.invokeAll(
              IntStream.range(0, count)
                  .<Callable<Reply>>mapToObj(n -> () -> request.apply(n))
                  .toList())) {
        replies.add(reply.get());
      }
      return replies;
    } finally {
      threads.shutdown();
    }
  }

  private static void assertRefused(Reply reply, int status, String cause) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.error()).contains(cause);
  }
}
