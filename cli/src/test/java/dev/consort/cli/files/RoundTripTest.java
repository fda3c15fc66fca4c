package dev.consort.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code show} prints as JSON or Parquet reads back as the same rows. */
class RoundTripTest {
  /** The first two names differ only by what a header's matching ignores. */
  private static final String COLUMNS =
      "(a_b: text, ab: int, f: float, m: decimal(38,3), b: bool, d: date, s: timestamp)";

  private static final List<List<?>> VALUES =
      List.of(
          List.of(
              "",
              " ",
              " x ",
              "null",
              "007",
              "=1+1",
              "\"\\",
              "\r\n\r\t",
              "\033[2J\177\u009b",
              "\uFEFF\u2028\u202e\uFFFF",
              "é😀",
              "{\"unknown\":\"x\"}",
              "1,234"),
          List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1),
          List.of(
              0.1 + 0.2,
              1.234,
              Double.valueOf("2e23"),
              1e15,
              1e-5,
              1e7,
              Double.MIN_VALUE,
              -Double.MAX_VALUE,
              Double.NaN,
              Double.POSITIVE_INFINITY,
              Double.NEGATIVE_INFINITY),
          Stream.of("0.000", "1.234", "-0.001", "9".repeat(35) + ".999")
              .map(BigDecimal::new)
              .toList(),
          List.of(true, false),
          Stream.of("0001-01-01", "1582-10-10", "9999-12-31").map(LocalDate::parse).toList(),
          Stream.of(
                  "0001-01-01T00:00",
                  "1969-12-31T23:59:59.999999",
                  "2026-03-29T02:30:00.1",
                  "9999-12-31T23:59:59.999999")
              .map(LocalDateTime::parse)
              .toList());

  @TempDir Path folder;

  @Test
  void everyTypeAndAwkwardValue() throws IOException {
    List<List<Object>> rows = new ArrayList<>(List.of(Arrays.asList(new Object[VALUES.size()])));
    for (int column = 0; column < VALUES.size(); column++) {
      for (Object value : VALUES.get(column)) {
        var row = new Object[VALUES.size()];
        row[column] = value;
        rows.add(Arrays.asList(row));
      }
    }
    rows.add(rows.get(1));
    write("main.dl", "source first%1$s. source inserted%1$s.".formatted(COLUMNS));
    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      project.sync();
      project.apply(
          rows.stream().map(row -> Change.insert("first", row.toArray())), WriteOptions.DEFAULT);
    }

    String shown = Run.in(folder, "show", "first", "--json").succeeded();
    String changes = Run.in(folder, "diff").succeeded();
    Run.withInput(changes, folder, "apply", "-").succeeded();
    Run.withInput(shown, folder, "delete", "first", "-").succeeded();
    Run.withInput(shown, folder, "insert", "inserted", "-").succeeded();
    write("shown.jsonl", shown);
    saveAsParquet("shown.parquet", "show", "inserted");
    write(
        "more.dl",
        "source read%1$s from \"shown.jsonl\". source typed%1$s from \"shown.parquet\"."
            .formatted(COLUMNS));

    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      project.sync();
      try (Snapshot snapshot = project.snapshot()) {
        for (String name : List.of("first", "inserted", "read", "typed")) {
          assertThat(snapshot.rows(name)).as(name).containsExactlyInAnyOrderElementsOf(rows);
        }
      }
    }
  }

  @Test
  void anUnknownDoesNotComeBackAsText() throws IOException {
    write("main.dl", "source s(t: text) from \"s.jsonl\".");
    write("s.jsonl", "{\"t\":{\"unknown\":\"m.1(2)\"}}");
    assertThat(Run.in(folder, "check").failed()).contains("is an unknown", "--certain");
  }

  @Test
  void parquetHasTheDeclaredTypesEvenWithoutRows() throws Exception {
    write(
        "main.dl",
        "source s"
            + COLUMNS
            + ". relation r(n: int). [m] exists N: r(N) :- !s(_, _, _, _, _, _, _).");
    Run.in(folder, "sync").succeeded();
    assertThat(typesIn(saveAsParquet("s.parquet", "query", "SELECT * FROM s")))
        .isEqualTo("VARCHAR BIGINT DOUBLE DECIMAL(38,3) BOOLEAN DATE TIMESTAMP");
    assertThat(typesIn(saveAsParquet("log.parquet", "log"))).startsWith("BIGINT");
    Run refused = Run.in(folder, "show", "r", "--format", "parquet");
    assertThat(refused.failed()).contains("holds an unknown", "--certain");
    assertThat(refused.out()).isEmpty();
  }

  private static String typesIn(Path file) throws SQLException {
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.createStatement();
        var types =
            statement.executeQuery(
                "SELECT string_agg(column_type, ' ') FROM (DESCRIBE FROM '" + file + "')")) {
      types.next();
      return types.getString(1);
    }
  }

  private Path saveAsParquet(String name, String... command) throws IOException {
    String[] arguments =
        Stream.concat(Stream.of(command), Stream.of("--format=parquet")).toArray(String[]::new);
    return Run.saving(folder.resolve(name), folder, arguments);
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }
}
