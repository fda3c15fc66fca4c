package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.server.http.Access;
import dev.consort.server.http.Listener;
import dev.consort.server.http.RequestGuard;
import dev.consort.server.http.Route;
import dev.consort.server.http.Routes;
import dev.consort.server.http.ServerLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
  private static Served served;

  @BeforeAll
  static void start(@TempDir Path folder) {
    served =
        new Served(folder, Map.of("a.dl", "source note(n: int)."), new ServerLimits(1000, 8, 1));
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void everyRouteWithDataNeedsItsToken() {
    for (Route route : served.server().routes()) {
      String method = route.method().name();
      String path = route.path().replaceAll("[{<].*?[}>]", "note");
      if (route.access() == Access.PUBLIC) {
        assertThat(path).matches("/api/(health|openapi.json)|(?!/api/).*");
        continue;
      }
      for (String token : new String[] {null, "wrong", Served.TOKENS.full() + "x"}) {
        assertThat(served.client().withToken(token).send(method, path, "").status())
            .as("%s %s with %s", method, path, token)
            .isEqualTo(401);
      }
      if (route.access() == Access.WRITE) {
        assertThat(served.reader().send(method, path, "").status()).as(path).isEqualTo(403);
      }
    }
    assertThat(served.reader().post("/api/changes", "").error()).contains("only read");
  }

  @Test
  void anotherSitesNameOrPageIsTurnedAway() throws IOException {
    assertThat(statusAs("localhost:1")).contains("200");
    assertThat(statusAs("other.invalid")).contains("403");
    assertThat(statusAs("localhost.invalid")).contains("403");
    String own = "http://" + served.server().address().getAuthority();
    assertThat(served.client().get("/api/plan", "Origin", own).status()).isEqualTo(200);
    for (String origin : new String[] {"http://127.0.0.1:1", "null", own + ".invalid"}) {
      assertThat(served.client().get("/api/plan", "Origin", origin).status()).isEqualTo(403);
    }
  }

  @Test
  void anOversizedBodyIsRefusedHoweverItIsSent() {
    Client client = served.client();
    assertThat(client.post("/api/changes", "\n".repeat(1000)).status()).isEqualTo(200);
    assertThat(client.post("/api/changes", "\n".repeat(1001)).status()).isEqualTo(413);
    var chunks = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[1001]));
    assertThat(client.send(client.request("/api/changes").POST(chunks)).error())
        .isEqualTo("the body is larger than 1000 bytes");
  }

  @Test
  void oneStreamTooManyIsRefused() throws IOException {
    try (Events unused = served.reader().events("/api/changes")) {
      assertThat(served.reader().get("/api/changes").status()).isEqualTo(429);
    }
  }

  @Test
  void evenAnErrorIsJsonUnderTheStrictPolicy() {
    Client.Reply reply = served.client().get("/api/nothing");
    assertThat(reply.status()).isEqualTo(404);
    assertThat(reply.error()).isEqualTo("there is no endpoint GET /api/nothing");
    assertThat(reply.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
    assertThat(served.client().get("/api/sync").status()).isEqualTo(405);
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    int port = served.server().address().getPort();
    var options = ServerOptions.of(Served.TOKENS).withPort(port);
    var routes = new Routes(options.limits(), options.failures());
    var guard = new RequestGuard(options.tokens(), options.hostNames());
    assertThatThrownBy(() -> new Listener(options.address(), port, null, routes, guard))
        .hasMessageContaining("cannot listen on 127.0.0.1:" + port);
  }

  /** The name goes in the header alone. */
  private static String statusAs(String host) throws IOException {
    URI address = served.server().address();
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      String request = "GET /api/health HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }
  }
}
