package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.consort.project.Change;
import dev.consort.project.WriteOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StalledUrlTest {
  private static final String OPEN_TRANSACTIONS =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'";

  private volatile Runnable whileStalled = () -> {};

  @Test
  void aCommandHoldsNothingWhileItWaitsForAUrl(@TempDir Path folder) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            whileStalled.run();
            byte[] body = "n\n1\n".getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    try (Shop shop = new Shop(folder, Shop.Home.SAME_DATABASE).owning(Shop.ORDERS)) {
      shop.rules(
          shop.source("orders(id: int, item: text)", "orders", Shop.CAPTURED)
              + "source note(n: int).\n"
              + "source feed(n: int) from \"http://127.0.0.1:%d/feed.csv\".\n"
                  .formatted(server.getAddress().getPort()));
      shop.project.sync();
      List<String> open = new CopyOnWriteArrayList<>();
      whileStalled =
          () -> {
            open.addAll(shop.sql(OPEN_TRANSACTIONS));
            shop.sql(
                "BEGIN; LOCK orders NOWAIT; INSERT INTO orders VALUES (%d); COMMIT"
                    .formatted(open.size()));
            shop.project.apply(Change.insert("note", open.size()));
          };

      shop.refresh();
      shop.project.plan(WriteOptions.DEFAULT);
      shop.project.rehearse(WriteOptions.DEFAULT, statement -> {}, (plan, snapshot) -> {});
      shop.project.sync();

      assertThat(open).containsExactly("0", "0", "0", "0");
      assertThat(shop.rows("orders")).hasSize(4);
      assertThat(shop.rows("note")).hasSize(4);
      assertThat(shop.rows("feed")).containsExactly("[1]");
    } finally {
      server.stop(0);
    }
  }
}
