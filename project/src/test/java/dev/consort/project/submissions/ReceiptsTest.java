package dev.consort.project.submissions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.Report;
import dev.consort.project.Submission;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each letter is a key. */
class ReceiptsTest {
  private final Receipts receipts = new Receipts(3, 5);

  @Test
  void theOldestGoWhenThereAreTooManyGroupsOrKeys(@TempDir Path folder) {
    try (Engine engine = Engines.open(new Engines.Address("", "", folder, "local"))) {
      List.of("a", "b", "c", "d").forEach(keys -> record(engine, keys, true));
      assertKnown(engine, "bcd");
      record(engine, "xyz", false);
      assertKnown(engine, "bcd");
      record(engine, "efgh", true);
      assertKnown(engine, "defgh");
    }
  }

  private void record(Engine engine, String keys, boolean commits) {
    Report report = new Report(1, 0, List.of(), 0);
    try (Transaction transaction = engine.write()) {
      Catalog catalog = new Catalogs().open(transaction, engine.traits());
      receipts.begin();
      receipts.record(catalog, keys(keys), report);
      if (commits) {
        catalog.commit();
        receipts.committed(report);
      }
    }
  }

  private void assertKnown(Engine engine, String expected) {
    try (Transaction transaction = engine.read()) {
      Catalog catalog = new Catalogs().open(transaction, engine.traits());
      for (Receipts copy : List.of(receipts, new Receipts(3, 5))) {
        assertThat(
                keys("abcdefghxyz").stream()
                    .filter(key -> copy.find(catalog, key).isPresent())
                    .map(Submission.Key::name)
                    .collect(Collectors.joining()))
            .isEqualTo(expected);
      }
    }
  }

  private static List<Submission.Key> keys(String letters) {
    return letters.chars().mapToObj(c -> new Submission.Key(Character.toString(c), "")).toList();
  }
}
