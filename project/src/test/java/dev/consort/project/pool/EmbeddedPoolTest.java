package dev.consort.project.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Answer;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EmbeddedPoolTest extends PoolCases {
  @Override
  String database() {
    return "";
  }

  @Override
  void damage() throws IOException {
    for (Path file : files()) {
      if (file.toString().endsWith(".parquet")) {
        Files.writeString(file, "torn");
      }
    }
  }

  @Test
  void aDatabaseBuiltAnewDoesNotTakeTheOldOnesAnswers() throws IOException {
    shop.ask(BY_ITEM);
    shop.project.close();
    Files.delete(shop.folder.resolve(".consort/consort.duckdb"));
    shop.reopen(0);
    shop.project.sync();
    shop.project.apply(Shop.sale(1, "nail", 1, 1, "1.00"));
    shop.reopen(shop.settings.cacheSize());
    try (Answer answer = shop.project.query(BY_ITEM)) {
      assertThat(answer.rows()).hasSize(1);
    }
  }

  @Test
  void writesStopSavingChangesForAnEntryThatNobodyUses() throws IOException {
    shop.ask(BY_ITEM);
    for (int write = 0; write < 34 && !files().isEmpty(); write++) {
      shop.project.apply(Shop.sale(1, "nut", 1, write, "1.00"));
    }
    assertThat(files()).isEmpty();
  }

  @Test
  void aPoolThatCannotBeWrittenKeepsNothing() throws IOException {
    Files.writeString(shop.folder.resolve(".consort/pool"), "not a folder");
    shop.ask(BY_ITEM);
    shop.apply(Shop.store(3, "west"));
    assertThat(shop.ways(BY_ITEM)).startsWith(Stage.Way.COMPUTED);
  }

  @Test
  void theSizeIsASetting() throws IOException {
    Path file = shop.folder.resolve(Settings.FILE);
    for (var size : Map.of("0", 0L, "'2MB'", 2_000_000L, "'1.5 KiB'", 1536L).entrySet()) {
      Files.writeString(file, "cache_size = " + size.getKey());
      assertThat(Settings.read(shop.folder).cacheSize()).isEqualTo(size.getValue());
    }
    for (String wrong : List.of("-1", "'much'", "true", "'1,5GB'")) {
      Files.writeString(file, "cache_size = " + wrong);
      assertThatThrownBy(() -> Settings.read(shop.folder))
          .hasMessageContaining("consort.toml:1:1: `cache_size` must be");
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(shop.folder.resolve(".consort/pool"))) {
      return files.toList();
    }
  }
}
