package dev.consort.cli.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of join and of key, from a file and a pipe that stalls, with little memory. */
class JoinsAgainstDuckDbTest {
  private static final int ROWS = 300;
  private static final List<String> NAMES = List.of("ann", "Ann", "BOB", "bob", "Éva", "éva");

  /** The options of the command, and the same condition in SQL. */
  private static final Map<String, String> KEYS =
      Map.of(
          "--on n", "l.n = r.n",
          "--on name,n --ignore-case", "lower(l.name) = lower(r.name) AND l.n = r.n",
          "--on name,n --within 2", "l.name = r.name AND abs(l.n::INT - r.n::INT) <= 2",
          "--on time --within 1.5m",
              "abs(epoch(l.time::TIMESTAMPTZ) - epoch(r.time::TIMESTAMPTZ)) <= 90");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rpj", "xjoin", "hmj"})
  void givesTheSameRows(String algorithm) throws Exception {
    var random = new Random(algorithm.hashCode());
    String left = rows(random);
    Files.writeString(folder.resolve("l.csv"), left);
    Files.writeString(folder.resolve("r.csv"), rows(random));
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = database.createStatement()) {
      for (String table : List.of("l", "r")) {
        statement.execute(
            "CREATE TABLE %s AS FROM read_csv('%s', all_varchar = true)"
                .formatted(table, folder.resolve(table + ".csv")));
      }
      for (String kind : List.of("left", "right", "full", "anti")) {
        for (String keys : new TreeSet<>(KEYS.keySet())) {
          boolean isAnti = kind.equals("anti");
          String command =
              "join - r.csv --%s %s --algorithm %s --memory-rows 40 --left-columns name,id%s"
                  .formatted(kind, keys, algorithm, isAnti ? "" : " --right-columns id");
          String sql =
              "SELECT concat(l.name, ',', l.id%s) FROM l %s JOIN r ON %s"
                  .formatted(isAnti ? "" : ", ',', r.id", kind, KEYS.get(keys));
          List<String> printed =
              Run.withInput(stalling(left), folder, command.split(" ", -1))
                  .succeeded()
                  .lines()
                  .toList();
          assertThat(printed.get(0)).isEqualTo(isAnti ? "name,id" : "name,id,right_id");
          assertThat(printed.stream().skip(1).sorted().toList())
              .as(command)
              .isEqualTo(column(statement, sql));
        }
      }
    }
  }

  private static String rows(Random random) {
    var csv = new StringBuilder("id,name,n,time\n");
    for (int id = 0; id < ROWS; id++) {
      OffsetDateTime time =
          Instant.parse("1969-12-31T12:00:00Z")
              .plusSeconds(30L * random.nextInt(2000))
              .plusMillis(random.nextInt(2))
              .atOffset(ZoneOffset.ofHours(random.nextInt(3)));
      csv.append(id);
      for (Object cell :
          List.of(
              NAMES.get(random.nextInt(NAMES.size())),
              random.nextInt(ROWS) - 9,
              DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time))) {
        csv.append(',').append(random.nextInt(30) == 0 ? "" : cell);
      }
      csv.append('\n');
    }
    return csv.toString();
  }

  private static InputStream stalling(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8)) {
      @Override
      public synchronized int read(byte[] target, int offset, int length) {
        LockSupport.parkNanos(8_000_000);
        return super.read(target, offset, Math.min(length, 4000));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  private static List<String> column(Statement statement, String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
    }
    return lines.stream().sorted().toList();
  }
}
