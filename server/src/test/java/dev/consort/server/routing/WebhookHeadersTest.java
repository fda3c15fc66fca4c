package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhookHeadersTest {
  private static final byte[] KEY = "twenty-four bytes of key".getBytes(UTF_8);
  private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(KEY);

  @TempDir Path folder;

  /** The expected value is from {@code openssl dgst -sha256 -hmac}. */
  @Test
  void signsTheIdTheTimeAndTheBody() {
    assertThat(
            WebhookHeaders.signature(
                SECRET, "msg_1", "1700000000", "{\"a\":\"é\"}".getBytes(UTF_8)))
        .isEqualTo("v1,fry6lEfWRBYhIEjhKfuOJYd1tCS4Ozs3vMD0aN9+wZg=");
  }

  @Test
  void headersAndSignatureOutliveARestartAndNoAnswerShowsThem() throws Exception {
    try (var receiver = new Receiver()) {
      try (var server = new Routed(folder, receiver.host())) {
        String more =
            "'headers': {'Authorization': 'Bearer s3cret', 'user-agent': 'Mine'}, 'secret': '%s'";
        server.put("pager", "/n", receiver.url(), more.formatted(SECRET)).ok();
        server.put("plain", "/m", receiver.url()).ok();
      }
      try (var server = new Routed(folder, receiver.host())) {
        receiver.answer(Receiver.status(500));
        server.publish("<n>é😀</n>").ok();
        Receiver.Request first = receiver.next();
        Headers headers = first.headers();
        String id = headers.getFirst("webhook-id");
        String time = headers.getFirst("webhook-timestamp");
        assertThat(first.authorization()).isEqualTo("Bearer s3cret");
        assertThat(headers.get("User-Agent")).containsExactly("Mine");
        assertThat(Long.parseLong(time))
            .isBetween(Instant.now().getEpochSecond() - 300, Instant.now().getEpochSecond());
        assertThat(headers.getFirst("webhook-signature"))
            .isEqualTo(WebhookHeaders.signature(SECRET, id, time, first.body().getBytes(UTF_8)));
        assertThat(receiver.next().headers().getFirst("webhook-id")).isEqualTo(id);
        server.awaitError("pager");
        assertThat(server.reader().get(Routed.SUBSCRIPTIONS).body())
            .contains("\"headers\":[\"Authorization\",\"user-agent\"],\"signed\":true")
            .doesNotContain("s3cret", SECRET.substring(6));

        receiver.answer(Receiver.status(204));
        server.awaitSent("pager");
        receiver.requests.clear();
        server.publish("<m/>").ok();
        Headers plain = receiver.next().headers();
        assertThat(plain.getFirst("webhook-id")).startsWith("msg_").isNotEqualTo(id);
        assertThat(plain.getFirst("webhook-signature")).isNull();
      }
    }
  }

  @Test
  void faultsAreNamedWithoutQuotingASecret() throws Exception {
    try (var receiver = new Receiver();
        var server = new Routed(folder, receiver.host())) {
      Map.of(
              "'headers': {'X-Key: s3cret': ''}",
              "the name of header 1",
              "'headers': {'X-Key': 's3cret\\r\\nHost: a'}",
              "`X-Key` must be one line",
              "'headers': {'HOST': 's3cret'}",
              "`HOST` is the server's to set",
              "'headers': {'a': 's3cret', 'A': ''}",
              "`A` is given twice",
              "'headers': {'a': '" + "s3cret".repeat(2000) + "'}",
              "longer than 8192",
              "'headers': ['s3cret']",
              "an object of texts",
              "'secret': 'whsec_s3cret'",
              "24 to 64 bytes in base64",
              "'secret': 's3cret'",
              "must be `whsec_`",
              "'when_full': 'wait'",
              "one of refuse, drop")
          .forEach(
              (more, fault) ->
                  assertThat(server.put("a", "/n", receiver.url(), more).body())
                      .contains(fault)
                      .doesNotContain("s3cret"));
      assertThat(server.put("a", "/n", null, "'secret': 's3cret'").error())
          .contains("need a `webhook`");
      assertThat(
              server
                  .client()
                  .send("PUT", Routed.SUBSCRIPTIONS + "/a", "{\"secret\": s3cret}")
                  .body())
          .contains("is not JSON")
          .doesNotContain("s3cret");
    }
  }
}
