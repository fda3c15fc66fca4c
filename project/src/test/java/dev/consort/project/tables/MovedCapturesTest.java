package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class MovedCapturesTest {
  private Shop shop;
  private List<String> installed;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    shop = new Shop(folder, Shop.Home.SAME_DATABASE).owning(Shop.ORDERS).declaring(Shop.CAPTURED);
    shop.sql("INSERT INTO orders VALUES (1, 'tea')");
    shop.project.sync();
    installed = shop.installed();
    shop.sql("INSERT INTO orders VALUES (2, 'jam')");
  }

  @AfterEach
  void stop() throws Exception {
    if (shop != null) {
      shop.close();
    }
  }

  @Test
  void theNewDatabaseGoesOnWithTheSameTriggersAndTheirLog() throws Exception {
    move("memory", null);
    shop.declaring(Shop.CAPTURED, "database = \"" + shop.url(shop.database) + "\"");
    List<String> activities = new ArrayList<>();
    shop.project.sync(WriteOptions.DEFAULT.reportingTo(activities::add));
    shop.assertCurrent();
    assertThat(activities).noneMatch(activity -> activity.startsWith("reading public."));

    move("embedded", null);
    shop.sql("DELETE FROM orders WHERE id = 1");
    assertThat(shop.refreshReadsAll()).isFalse();
    assertThat(shop.installed()).isEqualTo(installed);

    shop.declaring("database = \"" + shop.url(shop.database) + "\"").project.sync();
    assertThat(shop.installed()).isEmpty();
  }

  @Test
  void anotherSchemaOfTheSameDatabaseReplacesTheTriggers() {
    move(null, "second");
    shop.refresh();

    shop.assertCurrent();
    assertThat(shop.installed()).hasSameSizeAs(installed);
    assertThat(shop.log()).startsWith("second.");
  }

  @Test
  void aWriteToTheOldDatabaseMeanwhileUndoesTheMove() {
    Settings target = shop.project.settings().with("memory", null);
    try (Project other = Project.open(shop.folder, shop.project.settings())) {
      WriteOptions racing =
          WriteOptions.DEFAULT.reportingTo(
              activity -> {
                if (activity.startsWith("copying")) {
                  other.sync();
                }
              });
      assertThatThrownBy(() -> shop.project.moveTo(target, racing))
          .hasMessageContaining("while it was being copied");
    }

    move("memory", null);
    shop.assertCurrent();
  }

  private void move(String database, String schema) {
    Settings target = shop.project.settings().with(database, schema);
    shop.project.moveTo(target, WriteOptions.DEFAULT);
    shop.project.close();
    shop.project = Project.open(shop.folder, target);
  }
}
