package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Status;
import dev.consort.project.WriteOptions;
import dev.consort.project.backup.BackupFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StalledTablesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"SAME_DATABASE", "MEMORY"})
  void theTablesOfOneDatabaseStallAndCatchUpTogether(Shop.Home home) throws Exception {
    try (Shop shop =
        new Shop(folder, home).owning(Shop.ORDERS + "; CREATE TABLE stock (item text)")) {
      Files.writeString(folder.resolve("town.csv"), "name\nAyr\n");
      shop.declaring(Shop.CAPTURED);
      Files.writeString(
          folder.resolve("more.dl"),
          shop.source("stock(item: text)", "stock") + "source town(name: text) from \"town.csv\".");
      shop.project.sync();
      assertThat(comparedInFull(shop)).isEmpty();

      shop.sql("INSERT INTO orders VALUES (1, 'tea'); ALTER TABLE stock RENAME TO gone");
      Files.writeString(folder.resolve("town.csv"), "name\nOban\n");
      follow(shop, source -> true);
      assertThat(stalled(shop)).containsExactly("orders", "stock");
      assertThat(shop.rows("orders")).isEmpty();
      assertThat(shop.rows("town")).containsExactly("[Oban]");
      follow(shop, source -> source.name().equals("orders"));
      assertThat(stalled(shop)).containsExactly("orders", "stock");

      shop.reopen();
      shop.sql("ALTER TABLE gone RENAME TO stock");
      shop.project.following().catchUp(WriteOptions.DEFAULT);
      assertThat(stalled(shop)).isEmpty();
      shop.assertCurrent();
      assertThat(comparedInFull(shop)).isEmpty();

      shop.sql("TRUNCATE orders");
      shop.refresh();
      shop.reopen();
      assertThat(comparedInFull(shop)).contains("truncated");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {Shop.CAPTURED, Shop.REPLICATED})
  void theRowsOfACapturedChangeThatFailsAreNeitherLostNorRepeated(String capture) throws Exception {
    try (Shop shop =
        Shop.logical(folder, Shop.Home.MEMORY).owning(Shop.ORDERS).declaring(capture)) {
      Files.writeString(
          folder.resolve("v.sql"), "CREATE VIEW parts AS SELECT 6 / id AS part FROM orders");
      shop.project.sync();
      shop.sql("INSERT INTO orders VALUES (0, 'tea'), (2, 'jam')");
      follow(shop, source -> true);
      assertThat(stalled(shop)).containsExactly("parts");
      shop.assertCurrent();

      shop.sql("UPDATE orders SET id = 1 WHERE id = 0");
      follow(shop, source -> true);
      shop.assertCurrent();
      assertThat(shop.rows("parts")).containsExactly("[3]", "[6]");
      assertThat(comparedInFull(shop)).isEmpty();
    }
  }

  @Test
  void sqlClientsReadTheStatusUnlessARelationHasItsName() throws Exception {
    try (Shop shop = new Shop(folder, Shop.Home.SAME_DATABASE).owning(Shop.ORDERS).declaring()) {
      Files.writeString(
          folder.resolve("v.sql"), "CREATE VIEW parts AS SELECT 6 / id AS part FROM orders");
      shop.project.sync();
      String status =
          "SELECT format('%s %s %s %s %s', name, state, stalled_version, now() - as_of BETWEEN '0' AND '1 hour', cause) FROM consort.consort_status ORDER BY 1";
      shop.sql("INSERT INTO orders VALUES (0, 'tea')");
      follow(shop, source -> true);
      assertThat(shop.sql(status))
          .containsExactly(
              "orders ok  t ",
              "parts stalled 1 t division by zero while computing `parts`",
              "sold ok  t ");
      assertThatThrownBy(() -> shop.sql("DELETE FROM consort.consort_status"))
          .hasMessageContaining("cannot delete");

      Files.writeString(folder.resolve("v.sql"), "CREATE VIEW consort_status AS SELECT 7 AS mine");
      shop.project.sync();
      assertThat(shop.sql("TABLE consort.consort_status")).containsExactly("7");
      Files.delete(folder.resolve("v.sql"));
      shop.project.sync();
      assertThat(shop.sql(status)).containsExactly("orders ok  t ", "sold ok  t ");
    }
  }

  @ParameterizedTest
  @CsvSource({"MEMORY,triggers", "SAME_DATABASE,triggers", "SAME_DATABASE,replication"})
  void aRestoredProjectCatchesUpWithWhatItsCaptureHasConsumedSince(Shop.Home home, String capture)
      throws Exception {
    try (Shop shop =
        Shop.logical(folder, home).owning(Shop.ORDERS).declaring("capture = \"" + capture + "\"")) {
      shop.project.sync();
      var installed = List.of(shop.installed(), shop.replicationObjects());
      shop.project.backups().save(folder.resolve("shop.zip"), Map.of(), WriteOptions.DEFAULT);
      shop.sql("INSERT INTO orders VALUES (1, 'tea')");
      shop.refresh();
      shop.project.close();
      Files.move(folder.resolve(".consort"), folder.resolve(".lost"));
      shop.sql("DROP SCHEMA consort CASCADE");
      shop.reopen();
      try (BackupFile backup = BackupFile.open(folder.resolve("shop.zip"))) {
        shop.project.backups().restore(backup, WriteOptions.DEFAULT);
      }
      assertThat(shop.refreshReadsAll()).isTrue();
      shop.sql("INSERT INTO orders VALUES (2, 'jam')");
      assertThat(shop.refreshReadsAll()).isFalse();
      assertThat(List.of(shop.installed(), shop.replicationObjects())).isEqualTo(installed);
    }
  }

  private static void follow(Shop shop, Predicate<Relation> sources) {
    shop.project.following().refresh(sources, WriteOptions.of(Strategy.INCREMENTAL));
  }

  private static List<String> stalled(Shop shop) {
    return shop.project.status().stalled().stream().map(Status.Stalled::name).sorted().toList();
  }

  private static String comparedInFull(Shop shop) {
    return shop.project.status().sources().stream()
        .map(Status.Source::comparedInFull)
        .collect(Collectors.joining());
  }
}
