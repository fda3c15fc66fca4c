package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DownloadTest {
  private static final byte[] TABLE = "a,b\n1,2\n".getBytes(UTF_8);
  private static final String ROWS = "[[1, 2]]";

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
    try (first) {
      assertThat(first.readAllBytes()).isEqualTo(TABLE);
    }
    assertThat(download.openIfChanged(first.validators())).isEmpty();
  }

  @Test
  void followsEachKindOfLocationAsItIsWritten() throws IOException {
    List<String> asked = new CopyOnWriteArrayList<>();
    var locations =
        List.of("?sig=1", "../up/a b.csv", "/x%2Fy//z:1+~.csv?k=a%2Bb+c%3D&e=&f").iterator();
    String host =
        serve(
            exchange -> {
              asked.add(exchange.getRequestURI().toString());
              if (locations.hasNext()) {
                reply(exchange, 307, "Location", locations.next());
              } else {
                answer(exchange, TABLE.length);
              }
            });
    assertThat(read(Input.url("http://" + host + "/d/t.csv?old=%2B"), Map.of())).isEqualTo(ROWS);
    assertThat(asked)
        .containsExactly(
            "/d/t.csv?old=%2B",
            "/d/t.csv?sig=1", "/up/a%20b.csv", "/x%2Fy//z:1+~.csv?k=a%2Bb+c%3D&e=&f");
  }

  @ParameterizedTest
  @CsvSource({
    "?token=secret, redirects (10)",
    "/{?token=secret, an invalid URL",
    "ftp://HOST/t?secret, refused a redirect to ftp"
  })
  void aRedirectThatLeadsNowhereShowsNoSecret(String location, String cause) throws IOException {
    String host =
        serve(
            exchange ->
                reply(
                    exchange,
                    302,
                    "Location",
                    location.replace("HOST", exchange.getRequestHeaders().getFirst("Host"))));
    assertThat(failure(Input.url("http://" + host + "/t.csv")))
        .contains(cause)
        .doesNotContain("secret");
  }

  @Test
  void anOlderFileInThePlaceOfANewerIsAChange() throws IOException {
    var day = new AtomicInteger(20);
    var target = new AtomicReference<>("/first");
    String host =
        serve(
            exchange -> {
              String since = exchange.getRequestHeaders().getFirst("If-Modified-Since");
              String date = "Mon, " + day + " Jan 2020 00:00:00 GMT";
              if (exchange.getRequestURI().getPath().equals("/latest")) {
                reply(exchange, 302, "Location", target.get());
              } else if (since != null && date.compareTo(since) <= 0) {
                exchange.sendResponseHeaders(304, -1);
              } else {
                exchange.getResponseHeaders().add("Last-Modified", date);
                answer(exchange, TABLE.length);
              }
            });
    var download = new Download("http://" + host + "/latest");
    try (var first = download.openIfChanged(Download.Validators.NONE).orElseThrow()) {
      assertThat(download.openIfChanged(first.validators())).isEmpty();
      target.set("/second");
      assertThat(download.openIfChanged(first.validators())).get().satisfies(InputStream::close);
      target.set("/first");
      day.set(13);
      assertThat(download.openIfChanged(first.validators())).get().satisfies(InputStream::close);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "deflate", "identity", "br"})
  void undoesAContentEncodingOrRefusesIt(String coding) throws IOException {
    String host =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Content-Encoding", coding);
              exchange.sendResponseHeaders(200, 0);
              try (OutputStream out =
                  switch (coding) {
                    case "gzip" -> new GZIPOutputStream(exchange.getResponseBody());
                    case "deflate" -> new DeflaterOutputStream(exchange.getResponseBody());
                    default -> exchange.getResponseBody();
                  }) {
                out.write(TABLE);
              }
            });
    String url = "http://" + host + "/t.csv";
    if (coding.equals("br")) {
      assertThat(failure(Input.url(url))).contains("Content-Encoding: br");
    } else {
      try (InputStream body = new Download(url).open()) {
        assertThat(body.readAllBytes()).isEqualTo(TABLE);
      }
    }
  }

  @Test
  void theServersCharsetHoldsUnlessTheOptionNamesAnother() throws IOException {
    String host =
        serve(
            exchange -> {
              exchange
                  .getResponseHeaders()
                  .add("Content-Type", "text/csv; charset=\"windows-1251\"");
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write("a,b\n1,да\n".getBytes("windows-1251"));
              exchange.close();
            });
    String url = "http://" + host + "/t.csv";
    assertThat(read(Input.url(url), Map.of())).isEqualTo("[[1, да]]");
    assertThat(read(Input.url(url), Map.of("encoding", "latin1"))).isEqualTo("[[1, äà]]");
  }

  @Test
  void waitsAsLongAsItIsAskedToWithinReason() throws IOException {
    var requests = new AtomicInteger();
    String host =
        serve(
            exchange -> {
              if (requests.incrementAndGet() == 2) {
                answer(exchange, TABLE.length);
              } else {
                reply(exchange, 429, "Retry-After", requests.get() == 1 ? "1" : "3600");
              }
            });
    String url = "http://" + host + "/t.csv";
    assertThat(read(Input.url(url), Map.of())).isEqualTo(ROWS);
    assertThat(failure(Input.url(url))).contains("status 429", "Retry-After: 3600");
    assertThat(requests).hasValue(3);
  }

  @Test
  void goesThroughTheProxyThatTheEnvironmentNames() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    String host = serve(exchange -> reply(exchange, 404, "Server", "direct"));
    String proxy =
        serve(
            exchange -> {
              String login = exchange.getRequestHeaders().getFirst("Proxy-Authorization");
              if (login == null) {
                reply(exchange, 407, "Proxy-Authenticate", "Basic realm=\"proxy\"");
              } else {
                seen.add(exchange.getRequestURI() + " " + login);
                answer(exchange, TABLE.length);
              }
            });
    String url = "http://" + host + "/a%2Fb//t.csv?k=%2B";
    String via = "u:p@" + proxy;
    assertThat(read(through(url, Map.of("http_proxy", via)), Map.of())).isEqualTo(ROWS);
    assertThat(
            read(
                through(url, Map.of("ALL_PROXY", "http://" + via, "no_proxy", "27.0.0.1")),
                Map.of()))
        .isEqualTo(ROWS);
    assertThat(seen).containsExactly(url + " Basic dTpw", url + " Basic dTpw");
    for (String exempt : List.of("*", "x, 127.0.0.1", host)) {
      assertThat(failure(through(url, Map.of("HTTP_PROXY", via, "NO_PROXY", exempt))))
          .contains("status 404");
    }
    assertThat(failure(through(url, Map.of("HTTPS_PROXY", via)))).contains("status 404");
    assertThat(failure(through(url, Map.of("ALL_PROXY", "socks5://u:secret@" + proxy))))
        .contains("ALL_PROXY", "socks5 proxy is not supported")
        .doesNotContain("secret");
  }

  @Test
  void asksTheProxyOfHttpsForATunnel() throws Exception {
    String host = serve(exchange -> answer(exchange, TABLE.length));
    try (var proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var asked =
          new FutureTask<>(
              () -> {
                try (var client = proxy.accept()) {
                  var lines =
                      new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
                  List<String> request = lines.lines().takeWhile(line -> !line.isEmpty()).toList();
                  client
                      .getOutputStream()
                      .write("HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                  return request;
                }
              });
      new Thread(asked).start();
      var environment = Map.of("HTTPS_PROXY", "127.0.0.1:" + proxy.getLocalPort());
      assertThat(failure(through("https://u:p@" + host + "/t.csv", environment))).contains("403");
      assertThat(asked.get())
          .startsWith("CONNECT " + host + " HTTP/1.1")
          .noneMatch(line -> line.startsWith("Authorization"));
    }
  }

  private static Input through(String url, Map<String, String> environment) {
    return new Input("t.csv", new Download(url, environment)::open);
  }

  private static void reply(HttpExchange exchange, int status, String header, String value)
      throws IOException {
    exchange.getResponseHeaders().add(header, value);
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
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
