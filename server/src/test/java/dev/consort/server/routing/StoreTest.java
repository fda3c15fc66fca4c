package dev.consort.server.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private final MessageNumbers numbers = new MessageNumbers();
  private StoreFile file;

  @BeforeEach
  void name(@TempDir Path folder) {
    file = StoreFile.of(folder.resolve("an odd ?name=1 #%20"));
  }

  @Test
  void aWriteThatFailsChangesNothingAndSparesItsNeighbours() {
    try (var store = new RoutingStore(file)) {
      var begin = new CompletableFuture<Boolean>();
      var holdUp = store.writeSoon(sql -> begin.join());
      var before = store.writeSoon(numbers::next);
      var failing = store.writeSoon(sql -> numbers.next(sql) + sql.update("DROP TABLE no"));
      var after = store.writeSoon(numbers::next);
      begin.complete(true);
      assertThat(holdUp.join()).isTrue();
      assertThat(before.join()).isEqualTo(1);
      assertThat(after.join()).isEqualTo(2);
      assertThatThrownBy(failing::join).hasMessageContaining("no such table");
    }
  }

  @Test
  void aFullStoreRefusesTheWriteAndWorksAgainOnceThereIsRoom() {
    try (var store = new RoutingStore(file)) {
      store.write(sql -> Subscriptions.put(sql, "a", "/", null));
      RoutingStore.Work<Long> large =
          sql -> {
            long message = numbers.next(sql);
            Queues.append(
                sql, "a", message, "x".repeat(500_000), false, RoutingLimits.DEFAULT.queue());
            return message;
          };
      store.write(sql -> sql.number("PRAGMA max_page_count = 50"));
      assertThatThrownBy(() -> store.write(large))
          .isInstanceOf(ConsortException.class)
          .hasMessageContainingAll("routing.sqlite", "disk is full");
      store.write(sql -> sql.number("PRAGMA max_page_count = 5000"));
      assertThat(store.write(large)).isEqualTo(1);
    }
  }

  @Test
  void commitsAreFlushedToFilesThatOnlyTheOwnerCanRead() throws IOException {
    try (var store = new RoutingStore(file)) {
      long full = 2;
      assertThat(store.<Long>write(sql -> sql.number("PRAGMA synchronous"))).isEqualTo(full);
      for (String suffix : new String[] {"", "-wal"}) {
        assertThat(Files.getPosixFilePermissions(Path.of(file.path() + suffix)))
            .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      }
    }
  }

  @Test
  void refusesANewerFormatAndAForeignFile() throws IOException {
    try (var store = new RoutingStore(file)) {
      store.write(sql -> sql.update("PRAGMA user_version = 3"));
    }
    assertThatThrownBy(() -> new RoutingStore(file)).hasMessageContaining("are in format 3");
    Files.writeString(file.path(), "not a database");
    assertThatThrownBy(() -> new RoutingStore(file))
        .isInstanceOf(ConsortException.class)
        .hasMessageContainingAll("routing.sqlite", "not a database");
    assertThat(file.path()).hasContent("not a database");
  }
}
