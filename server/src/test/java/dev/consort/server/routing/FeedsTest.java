package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.Client;
import dev.consort.server.Client.Reply;
import dev.consort.server.Events;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedsTest {
  private static final String SPLIT = "?split=/rss/item";
  private static final String FEED =
      "<rss><item><link>?a=1&amp;b=é</link><n>1</n></item><item><link>two</link><n>x</n></item></rss>";

  @TempDir Path folder;

  @Test
  void eachItemIsAMessageWhoseResultMayBeTextOrJson() throws Exception {
    try (var receiver = new Receiver();
        var server = new Routed(folder, receiver.host())) {
      server
          .put("link", "declare option output:method 'text'; string(/item/link)", receiver.url())
          .ok();
      server.put("sum", "declare option output:method 'json'; map { 'n': /item/n + 1 }", null).ok();
      String[] headers = {"Idempotency-Key", "a", "Content-Type", "text/xml; charset=ISO-8859-1"};
      Reply first = post(server, SPLIT, gzip(FEED.getBytes(ISO_8859_1)), headers);
      assertThat(first.body())
          .startsWith(
              "{\"message\":1,\"messages\":2,\"results\":3,\"failed\":1,\"failures\":[{\"message\":2,\"subscription\":\"sum\"");
      assertThat(post(server, SPLIT, FEED.getBytes(ISO_8859_1), headers).body())
          .isEqualTo(first.body());
      assertThat(post(server, "", FEED.getBytes(ISO_8859_1), headers).status()).isEqualTo(422);
      assertThat(
              post(server, SPLIT, gzip("<rss/>".getBytes(UTF_8)), "Content-Encoding", "gzip")
                  .body())
          .isEqualTo("{\"messages\":0,\"results\":0,\"failed\":0}");

      server.awaitSent("link");
      assertThat(receiver.requests)
          .map(request -> request.json().get("result").asText())
          .containsExactly("?a=1&b=é", "two");
      server.put("sum", "/other", null).ok();
      try (Events results = server.results("sum")) {
        assertThat(results.next().data()).endsWith("\"result\":{\"n\":2}}");
      }
    }
  }

  @Test
  void aFeedWithAFaultQueuesNothing() throws Exception {
    try (var server = new Routed(folder)) {
      server.put("all", "/*", null).ok();
      byte[] feed = FEED.getBytes(UTF_8);
      byte[] zipped = gzip(feed);
      Map.of(
              post(server, SPLIT, Arrays.copyOf(feed, feed.length - 3)), "400 ",
              post(server, SPLIT, Arrays.copyOf(zipped, zipped.length - 3)),
                  "400 the body is not whole gzip",
              post(server, SPLIT, feed, "Content-Encoding", "br"),
                  "415 the Content-Encoding may be gzip",
              post(server, "", gzip(new byte[17 << 20])), "413 unzipped, the body is larger",
              post(server, SPLIT, ("<rss>" + "<item/>".repeat(10_001) + "</rss>").getBytes(UTF_8)),
                  "413 `split` selects more",
              post(server, "?split=item", feed), "400 `split`: the path must start with /",
              post(server, "?split=/rss/entry", feed), "400 no element matches /rss/entry",
              post(server, "?spilt=/rss/item", feed), "400 a message takes no parameter")
          .forEach(
              (reply, start) -> assertThat(reply.status() + " " + reply.error()).startsWith(start));
      assertThat(server.state("all").get("kept").asInt()).isZero();
    }
  }

  private static Reply post(Routed server, String query, byte[] body, String... headers) {
    Client client = server.client();
    return client.send(
        client
            .request(Routed.MESSAGES + query, headers)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    var zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write(plain);
    }
    return zipped.toByteArray();
  }
}
