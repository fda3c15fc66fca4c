package dev.consort.project.tables;

import static dev.consort.project.tables.CaptureTest.logged;
import static dev.consort.project.tables.Shop.CAPTURED;
import static dev.consort.project.tables.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.tables.Shop.Home;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The stored source rows are compared with the real ones, and mended, whatever hides a change. */
class VerifyingSourcesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aChangeThatALogMissedIsFoundAmongThoseThatWait(Home home) throws Exception {
    try (var shop = new Shop(folder, home)) {
      shop.owning(ORDERS + "; INSERT INTO orders VALUES (1, 'tea')");
      shop.declaring(CAPTURED).project.sync();
      shop.sql("INSERT INTO orders SELECT n, 'jam' FROM generate_series(2, 400) n");
      assertThat(differences(shop.project)).isEmpty();

      shop.sql("UPDATE orders SET item = NULL WHERE id = 1");
      shop.sql("DELETE FROM " + shop.log() + " WHERE c0 = 1");
      List<String> missed = List.of("orders -1 [1, tea]", "orders 1 [1, null]");
      assertThat(differences(shop.project)).containsExactlyInAnyOrderElementsOf(missed);
      shop.refresh();
      assertThat(shop.rows("orders")).hasSize(400);
      assertThat(differences(shop.project)).containsExactlyInAnyOrderElementsOf(missed);

      shop.sql("DELETE FROM orders WHERE id = 2");
      shop.project.refreshInFull(WriteOptions.DEFAULT);
      shop.assertCurrent();
      assertThat(differences(shop.project)).isEmpty();
      logged(shop, "DELETE FROM orders WHERE id = 3");
    }
  }

  @Test
  void filesAndUncapturedTablesAreComparedAsTheyAreNow() throws Exception {
    try (var shop = new Shop(folder, Home.SAME_DATABASE)) {
      Files.writeString(folder.resolve("a.csv"), "x\n1\n2\n");
      Files.writeString(folder.resolve("b.csv"), "x\n3\n");
      shop.owning(ORDERS)
          .rules(
              shop.source("orders(id: int, item: text)", "orders")
                  + "source s(x: int) from \"*.csv\".");
      shop.project.sync();
      long version = shop.project.decide(Decision.reject("s(2)")).version();
      assertThat(differences(shop.project)).isEmpty();
      assertThat(shop.project.refreshInFull(WriteOptions.DEFAULT).version()).isEqualTo(version);

      shop.sql("INSERT INTO orders VALUES (1, 'tea')");
      Files.writeString(folder.resolve("a.csv"), "x\n1\n2\n4\n4\n");
      Files.delete(folder.resolve("b.csv"));
      assertThat(differences(shop.project))
          .containsExactly("orders 1 [1, tea]", "s -1 [3]", "s 2 [4]");
      assertThat(shop.rows("s")).containsExactly("[1]", "[3]");
    }
  }

  @Test
  void aServerThatCallsAChangedFileUnchangedIsNotBelieved() throws Exception {
    var text = new AtomicReference<>("x\n1\n");
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          try (request) {
            request.getResponseHeaders().set("ETag", "\"same\"");
            boolean isKnown = request.getRequestHeaders().containsKey("If-None-Match");
            request.sendResponseHeaders(isKnown ? 304 : 200, isKnown ? -1 : 0);
            if (!isKnown) {
              request.getResponseBody().write(text.get().getBytes(StandardCharsets.UTF_8));
            }
          }
        });
    server.start();
    Files.writeString(
        folder.resolve("rules.dl"),
        "source s(x: int) from \"http://127.0.0.1:%d/s.csv\"."
            .formatted(server.getAddress().getPort()));
    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      project.sync();
      text.set("x\n2\n");
      assertThat(project.sync().version()).isEqualTo(1);
      assertThat(differences(project)).containsExactly("s -1 [1]", "s 1 [2]");
      project.refreshInFull(WriteOptions.DEFAULT);
      try (Snapshot snapshot = project.snapshot()) {
        assertThat(snapshot.rows("s")).containsExactly(List.of(2L));
      }
    } finally {
      server.stop(0);
    }
  }

  private static List<String> differences(Project project) {
    List<String> found = new ArrayList<>();
    boolean agree =
        project.verifySources(
            (relation, change) ->
                found.add(relation.name() + " " + change.weight() + " " + change.row()));
    assertThat(agree).isEqualTo(found.isEmpty());
    return found;
  }
}
