package dev.consort.project.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A project with a pool, beside one with the same rows that has no pool and no spare views. */
final class Shop implements AutoCloseable {
  static final String SOURCES =
      """
      source sale(store: int, item: text, month: int, quantity: int, amount: decimal(8,2)).
      source store(id: int, region: text).
      """;

  final Path folder;
  final Settings settings;
  private final Path plainFolder;
  private final Project plain;
  Project project;

  Shop(Path root, String database) {
    // Neither a glob nor a quote in the path may get in the way.
    folder = root.resolve("it's [a]=b");
    plainFolder = root.resolve("plain");
    settings = Settings.DEFAULT.with(database, "pool" + UUID.randomUUID().toString().substring(24));
    project = Project.open(folder, settings);
    plain = Project.open(plainFolder, Settings.DEFAULT.withCacheSize(0));
    define("sources.dl", SOURCES);
  }

  static Change sale(Integer store, String item, Integer month, Integer quantity, String amount) {
    return Change.insert(
        "sale",
        wide(store),
        item,
        wide(month),
        wide(quantity),
        amount == null ? null : new BigDecimal(amount));
  }

  static Change store(Integer id, String region) {
    return Change.insert("store", wide(id), region);
  }

  static Change undo(Change change) {
    return new Change(change.relation(), -change.weight(), change.row(), change.place());
  }

  private static Long wide(Integer number) {
    return number == null ? null : (Long) number.longValue();
  }

  /** Syncs a file that queries may name. */
  void define(String file, String text) {
    write(plainFolder.resolve(file), text);
    plain.sync();
    offer(file, text);
  }

  /** Syncs a file that only rewritings can use. */
  void offer(String file, String text) {
    write(folder.resolve(file), text);
    project.sync();
  }

  void apply(Change... changes) {
    apply(List.of(changes));
  }

  void apply(List<Change> changes) {
    project.apply(changes.stream(), WriteOptions.DEFAULT);
    plain.apply(changes.stream(), WriteOptions.DEFAULT);
  }

  /** Forgets all that is only in memory, as the end of a process does. */
  void reopen(long cacheSize) {
    project.close();
    project = Project.open(folder, settings.withCacheSize(cacheSize));
  }

  /** Checks the rows, and gives how they were obtained. */
  List<Stage> ask(String sql) {
    return ask(project, sql);
  }

  List<Stage> ask(Project asked, String sql) {
    try (Answer answer = asked.query(sql);
        Answer expected = plain.query(sql)) {
      assertThat(answer.rows()).as("%s%nby %s", sql, answer.stages()).isEqualTo(expected.rows());
      return answer.stages();
    }
  }

  List<Stage.Way> ways(String sql) {
    return ask(sql).stream().map(Stage::way).toList();
  }

  /** What all stages read. */
  List<String> reads(String sql) {
    return ask(sql).stream().flatMap(stage -> stage.reads().stream()).toList();
  }

  @Override
  public void close() {
    project.close();
    plain.close();
  }

  private static void write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
