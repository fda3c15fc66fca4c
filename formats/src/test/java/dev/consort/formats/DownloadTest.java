package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DownloadTest {
  private static final byte[] TABLE = "a,b\n1,2\n".getBytes(UTF_8);

  private final List<HttpServer> servers = new ArrayList<>();

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void sendsCredentialsToTheirOwnServerOnly() throws IOException {
    List<String> sent = new CopyOnWriteArrayList<>();
    String other =
        serve(
            exchange -> {
              sent.add(exchange.getRequestHeaders().getFirst("Authorization"));
              answer(exchange, TABLE.length);
            });
    String own =
        serve(
            exchange -> {
              sent.add(exchange.getRequestHeaders().getFirst("Authorization"));
              exchange.getResponseHeaders().add("Location", "http://" + other + "/moved");
              exchange.sendResponseHeaders(302, -1);
            });
    assertThat(read(Input.url("http://u:p@" + own + "/t.csv"), Map.of())).isEqualTo("[[1, 2]]");
    assertThat(sent).containsExactly("Basic dTpw", null);
  }

  @Test
  void aDownloadThatBreaksOffAtTheEndOfALineIsAnError() throws IOException {
    String host = serve(exchange -> answer(exchange, 100));
    assertThat(failure(Input.url("http://" + host + "/t.csv")))
        .contains("broke off after 8 of 100");
  }

  @Test
  void errorsShowNoSecrets() throws IOException {
    String host = serve(exchange -> exchange.sendResponseHeaders(404, -1));
    assertThat(failure(Input.url("http://u:secret@" + host + "/t.csv?token=secret")))
        .contains("status 404", "http://" + host + "/t.csv")
        .doesNotContain("secret");
    assertThat(Download.withoutSecrets("http://u:se/cr?et@host/t")).isEqualTo("http://host/t");
    assertThat(Download.withoutSecrets("http://host:80/a@1/t")).isEqualTo("http://host:80/a@1/t");
  }

  @Test
  void anUnchangedFileIsNotSentAgain() throws IOException {
    String host =
        serve(
            exchange -> {
              if ("\"v1\"".equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
                exchange.sendResponseHeaders(304, -1);
              } else {
                exchange.getResponseHeaders().add("ETag", "\"v1\"");
                answer(exchange, TABLE.length);
              }
            });
    var download = new Download("http://" + host + "/t.csv");
    var first = download.openIfChanged(Download.Validators.NONE).orElseThrow();
    try (var body = first.body()) {
      assertThat(body.readAllBytes()).isEqualTo(TABLE);
    }
    assertThat(download.openIfChanged(first.validators())).isEmpty();
  }

  private static void answer(HttpExchange exchange, int announcedLength) throws IOException {
    exchange.sendResponseHeaders(200, announcedLength);
    exchange.getResponseBody().write(TABLE);
    exchange.getResponseBody().flush();
    exchange.getResponseBody().close();
  }

  private String serve(HttpHandler handler) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }
}
