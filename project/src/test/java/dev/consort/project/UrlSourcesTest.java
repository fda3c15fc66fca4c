package dev.consort.project;

import static dev.consort.project.Folder.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.consort.engine.Engines;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlSourcesTest {
  private final List<Integer> statuses = new CopyOnWriteArrayList<>();
  private final List<String> credentials = new CopyOnWriteArrayList<>();

  @TempDir Path path;
  private HttpServer server;
  private volatile String body = "n,m\n1,5\n";
  private volatile int version = 1;
  private volatile int missingBytes;
  private volatile String validator = "ETag";
  private volatile String condition = "If-None-Match";

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"ETag, If-None-Match", "Last-Modified, If-Modified-Since"})
  void fetchesOnlyWhatIsNeeded(String validatorHeader, String conditionHeader) {
    validator = validatorHeader;
    condition = conditionHeader;
    declare("n", "", "");
    try (Project project = new Folder(path).open()) {
      project.sync();
      assertThat(project.sync().version()).isEqualTo(1);
      body = "n,m\n1,5\n2,6\n";
      version = 2;
      project.refresh(WriteOptions.DEFAULT);
      assertThat(Folder.diff(project)).containsExactly("1 s[2]");
      declare("m", "", "");
      project.sync();
      assertThat(rows(project, "s")).containsExactly("[5]", "[6]");
    }
    assertThat(statuses).containsExactly(200, 304, 200, 200);
  }

  @Test
  void aServerThatIgnoresConditionsOrAnotherQueryIsNotMistakenForNoChange() {
    declare("n", "", "?page=1");
    try (Project project = new Folder(path).open()) {
      project.sync();
      body = "n\n2\n";
      declare("n", "", "?page=2");
      project.sync();
      assertThat(rows(project, "s")).containsExactly("[2]");
      body = "n\n3\n";
      condition = "None";
      project.sync();
      assertThat(rows(project, "s")).containsExactly("[3]");
    }
  }

  @Test
  void aBrokenDownloadChangesNothing() {
    declare("n", "me:secret@", "");
    try (Project project = new Folder(path).open()) {
      project.sync();
      body = "n\n2\n";
      version = 2;
      missingBytes = 2;
      assertThatThrownBy(project::sync)
          .hasMessageContaining("broke off")
          .hasMessageNotContaining("secret");
      assertThat(rows(project, "s")).containsExactly("[1]");
      missingBytes = 0;
      project.sync();
      assertThat(rows(project, "s")).containsExactly("[2]");
    }
  }

  @Test
  void credentialsReachTheServerButNotTheDatabase() {
    declare("n", "me:secret@", "?token=secret");
    try (Project project = new Folder(path).open()) {
      assertThat(project.plan(WriteOptions.DEFAULT).toString())
          .contains("/s.csv")
          .doesNotContain("secret");
      project.sync();
    }
    try (Project project = new Folder(path).open()) {
      project.refresh(WriteOptions.DEFAULT);
      declare("n", "me:another@", "");
      assertThatThrownBy(() -> project.refresh(WriteOptions.DEFAULT))
          .hasMessageContaining("no longer written");
    }
    assertThat(credentials).hasSize(3).containsOnly("Basic bWU6c2VjcmV0 token=secret");
    var address =
        new Engines.Address(
            Settings.DEFAULT.database(),
            Settings.DEFAULT.schema(),
            path.resolve(".consort"),
            Settings.DEFAULT.name());
    try (var engine = Engines.open(address);
        var transaction = engine.read()) {
      assertThat(transaction.entries("").toString()).contains("/s.csv").doesNotContain("secret");
    }
  }

  @Test
  void checkRefusesOtherSchemes() {
    try (Project project =
        new Folder(path).rules("source s(n: int) from \"ftp://host/s.csv\".").open()) {
      assertThatThrownBy(project::check).hasMessageContaining("only http and https");
    }
  }

  private void declare(String column, String user, String query) {
    String url = "http://" + user + "127.0.0.1:" + server.getAddress().getPort() + "/s.csv" + query;
    new Folder(path).rules("source s(" + column + ": int) from /* live */\n\"" + url + "\".");
  }

  private void answer(HttpExchange exchange) throws IOException {
    var request = exchange.getRequestHeaders();
    credentials.add(request.getFirst("Authorization") + " " + exchange.getRequestURI().getQuery());
    String current =
        validator.equals("ETag")
            ? "\"" + version + "\""
            : "Mon, 01 Jan 2024 00:00:0" + version + " GMT";
    int status = current.equals(request.getFirst(condition)) ? 304 : 200;
    statuses.add(status);
    exchange.getResponseHeaders().add(validator, current);
    exchange.sendResponseHeaders(status, status == 304 ? -1 : body.length() + missingBytes);
    if (status == 200) {
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.getResponseBody().flush();
      exchange.getResponseBody().close();
    }
  }
}
