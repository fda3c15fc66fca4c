package dev.consort.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest {
  @TempDir Path root;

  @Test
  void anInterruptedCommitIsInvisibleAndThenRolledBack() throws IOException {
    try (var shop = new Shop(root, "")) {
      shop.day(1, 5);
      shop.project.sync();
      long committed = shop.table("sale").currentSnapshot().snapshotId();
      List<Path> files = shop.filesUnder("data");

      // The tables are committed, and then the new manifest cannot be written.
      shop.write(
          "shop.dl",
          "source sale(amount: text) from \"*.csv\". source other(day: int) from \"*.csv\".");
      Path manifests = shop.schema.resolve("consort__files/manifests");
      Files.move(manifests, root.resolve("aside"));
      Files.createFile(manifests);
      assertThatThrownBy(shop.project::sync).isInstanceOf(ConsortException.class);
      Files.delete(manifests);
      Files.move(root.resolve("aside"), manifests);
      assertThat(shop.table("sale").currentSnapshot().snapshotId()).isNotEqualTo(committed);
      assertThat(shop.schema.resolve("other")).exists();
      assertThat(shop.readFromOutside("sale")).containsExactly("day=1 amount=5");

      try (Project next = Project.open(shop.folder, shop.settings)) {
        assertThat(next.refresh(WriteOptions.DEFAULT).version()).isEqualTo(1);
      }
      assertThat(shop.table("sale").snapshots())
          .map(org.apache.iceberg.Snapshot::snapshotId)
          .containsExactly(committed);
      assertThat(shop.table("sale").schema().columns()).hasSize(2);
      assertThat(shop.schema.resolve("other")).doesNotExist();
      assertThat(shop.filesUnder("data")).isEqualTo(files);
      assertThat(shop.filesUnder("unfinished")).isEmpty();

      shop.project.sync();
      assertThat(shop.readFromOutside("sale")).containsExactly("amount=5");
    }
  }

  @Test
  void aSecondWriterIsRefusedAndOneThatLostItsLockCannotCommit() throws IOException {
    try (var shop = new Shop(root, "");
        Engine other =
            Engines.open(new Engines.Address(shop.settings.database(), "consort", root, "local"));
        Transaction stalled = other.write()) {
      shop.day(1, 5);
      assertThatThrownBy(shop.project::sync)
          .hasMessageStartingWith("another writer is changing the schema `consort`");

      // The same folder by another path, under a new lock file.
      Path warehouse = shop.schema.getParent();
      Path moved = Files.move(warehouse, root.resolve("moved"));
      Files.createSymbolicLink(warehouse, moved);
      Files.delete(shop.schema.resolve("consort__files/writer.lock"));
      shop.project.sync();
      stalled.store(Map.of("key", "value"));
      assertThatThrownBy(stalled::commit).hasMessageStartingWith("another writer");
      assertThat(shop.rows("sale")).containsExactly("[1, 5]");
    }
  }

  @Test
  void aReaderKeepsItsVersionUntilThatIsCleanedUp() throws IOException {
    try (var shop = new Shop(root, "");
        Project hasty =
            Project.open(
                shop.folder,
                shop.settings.with(shop.settings.database() + "&keep_minutes=0", null))) {
      shop.write("old.dl", "source old(day: int) from \"*.csv\".");
      shop.day(1, 1);
      shop.project.sync();
      Files.delete(shop.folder.resolve("old.dl"));
      try (Project reader = Project.open(shop.folder, shop.settings);
          Snapshot first = reader.snapshot();
          Project slow = Project.open(shop.folder, shop.settings);
          Snapshot late = slow.snapshot()) {
        for (int amount = 2; amount <= 3; amount++) {
          shop.day(1, amount);
          shop.project.sync();
        }
        assertThat(first.rows("sale")).containsExactly(List.of(1L, 1L));
        assertThat(first.rows("old")).hasSize(1);

        shop.day(1, 4);
        hasty.sync();
        assertThatThrownBy(() -> late.rows("sale"))
            .hasMessageContaining("the version being read is gone");
      }
      assertThat(shop.table("sale").snapshots()).hasSize(2);
      assertThat(shop.table("consort__manifest").snapshots()).hasSize(2);
      assertThat(shop.schema.resolve("old")).doesNotExist();
      // The rows and the change, now and one version ago.
      assertThat(shop.filesUnder("data")).hasSize(4);
      assertThat(shop.readFromOutside("sale")).containsExactly("day=1 amount=4");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "source memo(text: text)."})
  void theLastChangeOfASourceGoesWhenThatIsDroppedOrRenamed(String edited) throws IOException {
    try (var shop = new Shop(root, "&keep_minutes=0")) {
      shop.write("shop.dl", "source other(n: int). source note(text: text).");
      shop.project.sync();
      shop.project.apply(Change.insert("note", "hushhush"));
      shop.project.apply(Change.delete("note", "hushhush"));
      assertThat(changesOfNotes(shop)).hasSize(1);

      shop.write("shop.dl", "source other(n: int). " + edited);
      shop.project.sync(
          edited.isEmpty()
              ? WriteOptions.DEFAULT
              : WriteOptions.DEFAULT.renaming(Map.of("note", "memo")));

      // It is the next write that cleans up.
      shop.project.apply(Change.insert("other", 1L));

      assertThat(changesOfNotes(shop)).isEmpty();
    }
  }

  private static List<Path> changesOfNotes(Shop shop) throws IOException {
    try (Stream<Path> tables = Files.list(shop.schema)) {
      return tables
          .filter(table -> table.getFileName().toString().contains("note_change"))
          .toList();
    }
  }

  @Test
  void whatIsAnothersIsLeftAlone() throws IOException {
    try (var shop = new Shop(root, "")) {
      shop.day(1, 5);
      shop.project.sync();
      shop.write("consort.toml", "name = \"other\"");
      try (Project other =
          Project.open(
              shop.folder, Settings.read(shop.folder).with(shop.settings.database(), null))) {
        assertThatThrownBy(other::sync)
            .hasMessageContaining("holds the project `local`, and this is `other`");
      }
      new org.apache.iceberg.hadoop.HadoopTables(new Configuration())
          .create(shop.table("sale").schema(), shop.schema.resolve("theirs").toString());
      shop.write("more.dl", "source theirs(day: int).");
      assertThatThrownBy(shop.project::sync)
          .hasMessageStartingWith("the table `consort.theirs` is not Consort's");
      Files.delete(shop.folder.resolve("more.dl"));
      assertThat(shop.project.sync().version()).isEqualTo(1);
      assertThat(shop.table("theirs").snapshots()).isEmpty();
    }
  }

  @Test
  void anExistingCatalogHoldsTheTables() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    String database = cluster.createDatabase();
    URI server = URI.create(cluster.url(database));
    String[] user = server.getUserInfo().split(":", 2);
    String options =
        "&keep_minutes=0&catalog.type=jdbc&catalog.name=lake&catalog.uri=jdbc:postgresql://127.0.0.1:%d/%s&catalog.jdbc.user=%s&catalog.jdbc.password=%s"
            .formatted(server.getPort(), database, user[0], user[user.length - 1]);
    try (var shop = new Shop(root, options);
        var connection = cluster.connect(database);
        var statement = connection.createStatement()) {
      shop.write("old.dl", "source old(day: int) from \"*.csv\".");
      for (int amount = 1; amount <= 3; amount++) {
        shop.day(1, amount);
        shop.project.sync();
        Files.deleteIfExists(shop.folder.resolve("old.dl"));
      }
      assertThat(shop.rows("sale")).containsExactly("[1, 3]");
      try (var names =
          statement.executeQuery(
              "SELECT string_agg(table_name, ' ') FROM iceberg_tables WHERE catalog_name = 'lake'")) {
        assertThat(names.next()).isTrue();
        assertThat(names.getString(1).split(" ", -1))
            .contains("sale", "consort__manifest")
            .doesNotContain("old");
      }
    }
  }
}
