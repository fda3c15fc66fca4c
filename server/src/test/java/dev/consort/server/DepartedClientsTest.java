package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.server.http.Json;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that would take hours, or a client that never reads, must keep nobody waiting. */
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DepartedClientsTest {
  private static final String HEAVY = "FROM n a, n b, n c, n d WHERE a.n + b.n <> c.n * d.n";
  private static final String PROGRAM =
      "source n(n: int). source mine(n: int). source note(text: text).";

  private final List<Socket> sockets = new ArrayList<>();
  private Served served;

  @TempDir Path folder;

  @AfterEach
  void stop() throws IOException {
    leave();
    if (served != null) {
      served.close();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueryASyncAndAChangeStopWhenTheirClientsLeave(boolean onPostgres) throws Exception {
    serve(onPostgres);
    String many =
        IntStream.range(0, 1000).mapToObj(n -> line("n", n)).collect(Collectors.joining());
    String query = "SELECT count(*) AS c " + HEAVY;
    served.write("heavy.sql", "CREATE VIEW heavy AS " + query + ";");
    served.client().post("/api/sync", "").ok();

    send("POST", "/api/changes", many);
    awaitStatement();
    // These two wait, and so begin as one group, of which only the first is withdrawn.
    Socket second = send("POST", "/api/changes", many);
    awaitMetric("consort_changes_waiting 1\n");
    var staying =
        CompletableFuture.supplyAsync(() -> served.client().post("/api/changes", line("mine", 7)));
    awaitMetric("consort_changes_waiting 2\n");
    sockets.get(0).close();
    awaitMetric("consort_changes_waiting 0\n");
    second.close();
    staying.join().ok();
    assertThat(served.reader().get("/api/relations/n/rows").body()).isEmpty();
    assertThat(served.reader().get("/api/relations/mine/rows").body()).isEqualTo("{\"n\":7}\n");

    served.write("heavy.sql", "");
    served.client().post("/api/sync", "").ok();
    served.client().post("/api/changes", many).ok();
    served.write("heavy.sql", "CREATE VIEW heavy AS " + query + ";");
    send("POST", "/api/sync", "");
    awaitStatement();
    leave();
    served.client().post("/api/changes", line("mine", 8)).ok();
    assertThat(served.reader().get("/api/relations/heavy").status()).isEqualTo(404);

    send("POST", "/api/query", Json.object().put("sql", query).toString());
    awaitStatement();
    leave();
    // Its time limit would end it too, but only after 30 seconds.
    Instant patience = Instant.now().plusSeconds(20);
    while (isInStatement()) {
      assertThat(Instant.now()).isBefore(patience);
      Thread.sleep(20);
    }
  }

  @Test
  void readersThatStallHoldNoTurn() throws Exception {
    serve(false);
    String text = "x".repeat(5 << 20);
    served.project().apply(Change.insert("note", text));
    for (int reader = 0; reader < 34; reader++) {
      Socket socket = send("GET", "/api/relations/note/rows", "");
      // Were its turn held, the 33rd would wait until the first is cut off, after 30 seconds.
      socket.setSoTimeout(20_000);
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
    }
    assertThat(served.reader().get("/api/relations/note/rows").json().get("text").asText())
        .isEqualTo(text);
    String rest = new String(sockets.get(33).getInputStream().readAllBytes(), UTF_8);
    assertThat(rest.endsWith(text + "\"}\n")).isTrue();
  }

  private void serve(boolean onPostgres) throws SQLException {
    String settings = "";
    if (onPostgres) {
      PostgresCluster cluster = PostgresCluster.shared();
      settings = "database = '" + cluster.url(cluster.createDatabase()) + "'";
    }
    served = new Served(folder, Map.of("main.dl", PROGRAM, "consort.toml", settings));
  }

  private Socket send(String method, String path, String body) throws IOException {
    var socket = new Socket();
    sockets.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.connect(
        new InetSocketAddress(
            InetAddress.getLoopbackAddress(), served.server().address().getPort()));
    String request =
        "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(method, path, Served.TOKENS.full(), body.length(), body);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private void leave() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void awaitMetric(String line) throws InterruptedException {
    while (!served.reader().get("/api/metrics").body().contains(line)) {
      Thread.sleep(20);
    }
  }

  /** Waits until the database has been at work for a while without a break. */
  private static void awaitStatement() throws InterruptedException {
    for (int inARow = 0; inARow < 8; inARow = isInStatement() ? inARow + 1 : 0) {
      Thread.sleep(20);
    }
  }

  private static boolean isInStatement() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(
            frame ->
                frame.getClassName().endsWith("Statement")
                    && frame.getMethodName().equals("execute"));
  }

  private static String line(String relation, int n) {
    return "{\"relation\":\"%s\",\"weight\":1,\"row\":{\"n\":%d}}\n".formatted(relation, n);
  }
}
