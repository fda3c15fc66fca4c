package dev.consort.wire;

import static dev.consort.wire.OpenPort.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.testing.PostgresCluster;
import dev.consort.wire.types.ArrayForms;
import dev.consort.wire.types.BinaryForms;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.WireType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Sends the same statements to the port and to PostgreSQL, and compares what they answer. */
class LikePostgresTest {
  private static final String TABLES =
      """
      CREATE TABLE item(id bigint UNIQUE, name text, price numeric(8,2), added date, seen timestamp, ok bool, weight float8);
      CREATE TABLE hop(origin bigint, target bigint);
      CREATE RECURSIVE VIEW route(origin, target) AS
        SELECT * FROM hop UNION SELECT r.origin, h.target FROM route r JOIN hop h ON h.origin = r.target;
      """;

  @TempDir Path folder;

  private static Connection postgres() throws SQLException {
    return postgres("");
  }

  private static Connection postgres(String options) throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    Connection connection = cluster.connect(cluster.createDatabase() + "?" + options);
    connection.createStatement().execute(TABLES + OpenPort.VIEWS);
    return connection;
  }

  private OpenPort open(String engine) throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    return new OpenPort(
        folder, engine.equals("postgresql") ? cluster.url(cluster.createDatabase()) : engine);
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgresql"})
  void statements(String engine) throws Exception {
    try (OpenPort port = open(engine);
        Connection ours = port.connect();
        Connection theirs = postgres()) {
      SoftAssertions all = new SoftAssertions();
      for (String sql :
          OpenPort.resource("statements.txt").lines().filter(line -> !line.isEmpty()).toList()) {
        all.assertThat(outcome(ours, sql)).as(sql).isEqualTo(outcome(theirs, sql));
      }
      all.assertAll();
      assertThat(port.project().verify((relation, change) -> {})).isTrue();
    }
  }

  /** Each statement is prepared once and run often, so lookups take their kept plans. */
  @ParameterizedTest
  @CsvSource({"memory, 600", "embedded, 40", "postgresql, 40"})
  void randomTransactions(String engine, int steps) throws Exception {
    List<String> statements =
        List.of(
            "BEGIN",
            "BEGIN",
            "COMMIT",
            "ROLLBACK",
            "SAVEPOINT s",
            "ROLLBACK TO s",
            "INSERT INTO hop VALUES (?, ?), (?, ?)",
            "INSERT INTO hop VALUES (?, NULL), (1, 1)",
            "UPDATE hop SET target = ? WHERE origin = ?",
            "UPDATE hop SET origin = target, target = origin WHERE target > ?",
            "DELETE FROM hop WHERE origin = ?",
            "DELETE FROM hop h USING item i WHERE i.id = h.target AND i.price > ?",
            "SELECT * FROM hop WHERE origin = ? ORDER BY 2",
            "SELECT * FROM hop ORDER BY 1, 2",
            "SELECT target FROM hop WHERE origin = ? ORDER BY target DESC LIMIT 2 OFFSET 1",
            "SELECT target FROM route WHERE origin = ? ORDER BY 1",
            "INSERT INTO item (id, name, price) VALUES (?, 'n' || ?, 1) ON CONFLICT (id) DO UPDATE SET price = item.price + excluded.price WHERE item.price < ? RETURNING id, price",
            "INSERT INTO item (id, name, price) VALUES (?, 'a', 2), (?, 'b', 3) ON CONFLICT (id) DO NOTHING",
            "DELETE FROM item WHERE id = ? RETURNING name",
            "SELECT * FROM total ORDER BY name");
    Random random = new Random(steps + engine.length());
    try (OpenPort port = open(engine);
        Connection ours = port.connect();
        Connection theirs = postgres()) {
      for (int step = 0; step < steps; step++) {
        String sql = statements.get(random.nextInt(statements.size()));
        Object[] values =
            sql.chars().filter(it -> it == '?').mapToObj(it -> (long) random.nextInt(5)).toArray();
        assertThat(outcome(ours, sql, values))
            .as("step %d: %s %s", step, sql, Arrays.toString(values))
            .isEqualTo(outcome(theirs, sql, values));
      }
    }
  }

  @Test
  void parametersGetTheTypesThatPostgresGivesThem() throws Exception {
    try (OpenPort port = open("memory");
        Connection ours = port.connect();
        Connection theirs = postgres()) {
      for (String sql :
          List.of(
              "SELECT 1 FROM item WHERE id = ? AND name = ? AND price > ? AND added < ? AND seen >= ? AND ok = ? AND weight < ? LIMIT ?",
              "SELECT price * ?, seen + ?::interval FROM item WHERE id IN (?, ?, ?) AND name LIKE ?",
              "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET price = ?",
              "SELECT 1 FROM item WHERE price = ANY(?) AND seen > ?",
              "UPDATE item SET added = ?, weight = weight + ? WHERE id BETWEEN ? AND ?",
              "DELETE FROM hop WHERE origin IN (SELECT id FROM item WHERE price = ?)")) {
        assertThat(parameterTypes(ours, sql)).as(sql).isEqualTo(parameterTypes(theirs, sql));
      }
    }
  }

  private static List<String> parameterTypes(Connection connection, String sql)
      throws SQLException {
    var described = connection.prepareStatement(sql).getParameterMetaData();
    List<String> names = new ArrayList<>();
    for (int at = 1; at <= described.getParameterCount(); at++) {
      names.add(described.getParameterTypeName(at));
    }
    return names;
  }

  /**
   * Values go in as texts of no stated type, and as binary once the driver has prepared a query.
   */
  @ParameterizedTest
  @ValueSource(strings = {"memory", "embedded", "postgresql"})
  void everyTypeIsStoredFoundAndSent(String engine) throws Exception {
    List<List<String>> types =
        OpenPort.resource("types.txt").lines().map(line -> List.of(line.split("\\|"))).toList();
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(at -> "c" + at + ": " + types.get(at).get(0))
            .collect(Collectors.joining(", "));
    String mood = "CREATE TYPE mood AS ENUM ('sad', 'glad');";
    String options = "stringtype=unspecified&prepareThreshold=2";
    try (OpenPort port = open(engine);
        Connection ours = port.connect(OpenPort.FULL, options);
        Connection theirs = postgres(options)) {
      port.sync("mood.sql", mood);
      port.sync("typed.dl", "source typed(" + columns + ").");
      theirs
          .createStatement()
          .execute(
              mood
                  + "SET TimeZone = 'UTC'; CREATE TABLE typed("
                  + columns.replace(":", "")
                  + "); CREATE UNIQUE INDEX ON typed (c0)");
      SoftAssertions all = new SoftAssertions();
      BiConsumer<String, Object[]> compare =
          (sql, values) ->
              all.assertThat(outcome(ours, sql, values))
                  .as("%s %s", sql, Arrays.toString(values))
                  .isEqualTo(outcome(theirs, sql, values));
      for (int form : List.of(1, 2)) {
        compare.accept(
            "INSERT INTO typed VALUES (?"
                + ", ?".repeat(types.size() - 1)
                + ") ON CONFLICT (c0) DO NOTHING RETURNING *",
            types.stream().map(type -> type.get(form)).toArray());
      }
      for (int at = 0; at < types.size(); at++) {
        for (int form : engine.equals("memory") ? List.of(2, 1, 2) : List.of(2)) {
          compare.accept(
              "SELECT c%d FROM typed WHERE c%1$d = ?".formatted(at),
              new Object[] {types.get(at).get(form)});
        }
        compare.accept(
            "INSERT INTO typed (c%d) VALUES (?)".formatted(at),
            new Object[] {types.get(at).get(3)});
      }
      // The commit finds the updated row again by all of its values.
      for (String sql :
          List.of("BEGIN", "UPDATE typed SET c0 = 2", "other", "COMMIT", "TABLE typed")) {
        if (sql.equals("other")) {
          port.project().apply(Change.insert("typed", new Object[types.size()]));
          outcome(theirs, "INSERT INTO typed DEFAULT VALUES");
        } else {
          compare.accept(sql, new Object[0]);
        }
      }
      all.assertAll();
    }
  }

  @Test
  void aTablesKeysDecideItsConflicts() throws Exception {
    String table =
        "CREATE TABLE stock (id int PRIMARY KEY, code text UNIQUE, units int NOT NULL); CREATE UNIQUE INDEX ON stock (units)";
    try (OpenPort port = open("memory");
        Connection ours = port.connect();
        Connection theirs = postgres()) {
      port.sync("stock.sql", table);
      theirs.createStatement().execute(table);
      for (String sql :
          List.of(
              "INSERT INTO stock VALUES (1, 'a', 1)",
              "INSERT INTO stock VALUES (1, 'b', 2), (2, 'a', 3), (2, 'b', 4), (3, 'b', 5), (4, NULL, 6), (5, NULL, 7), (6, NULL, 7) ON CONFLICT DO NOTHING RETURNING units",
              "INSERT INTO stock VALUES (1, 'c', 1)",
              "UPDATE stock SET units = NULL",
              "SELECT column_name, is_nullable FROM information_schema.columns WHERE table_name = 'stock' ORDER BY 1")) {
        assertThat(outcome(ours, sql)).as(sql).isEqualTo(outcome(theirs, sql));
      }
    }
  }

  @Test
  void copyWritesAndReadsTheSameBytes() throws Exception {
    try (OpenPort port = open("memory");
        Connection ours = port.connect();
        Connection theirs = postgres()) {
      theirs
          .createStatement()
          .execute(
              """
          INSERT INTO item VALUES
            (1, E'a\\tb\\\\c\\r\\n"é😀",;|', -0.05, '0001-01-01', '1999-12-31 23:59:59.000001', true, 1e300),
            (2, '', 10000, '2026-02-28', '2026-01-01', false, 'NaN'), (3, '\\N', 0, NULL, NULL, NULL, '-Infinity'),
            (NULL, NULL, NULL, NULL, NULL, NULL, NULL), (-9223372036854775808, '\\.', 999999.99, NULL, NULL, NULL, 0.1)""");
      for (String options :
          List.of(
              "",
              "(FORMAT csv, HEADER)",
              "(FORMAT binary)",
              "CSV DELIMITER AS ';' NULL 'x' QUOTE '|' ESCAPE '\\'",
              "(DELIMITER ',', NULL '-')")) {
        byte[] expected = copyOut(theirs, options);
        ours.createStatement().execute("TRUNCATE item");
        long rows =
            ours.unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY item FROM STDIN " + options, new ByteArrayInputStream(expected), 7);
        assertThat(rows).isEqualTo(5);
        assertThat(copyOut(ours, options)).as(options).isEqualTo(expected);
      }
    }
  }

  private static byte[] copyOut(Connection connection, String options) throws Exception {
    var bytes = new ByteArrayOutputStream();
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyOut("COPY (SELECT * FROM item ORDER BY id) TO STDOUT " + options, bytes);
    return bytes.toByteArray();
  }

  @Test
  void binaryFormsArePostgresOwn() throws Exception {
    Map<PgType, List<String>> samples = new java.util.EnumMap<>(PgType.class);
    for (String line : OpenPort.resource("values.txt").lines().toList()) {
      List<String> cells = List.of(line.split("\\|"));
      samples.put(PgType.valueOf(cells.get(0)), cells.subList(1, cells.size()));
    }
    assertThat(samples).containsOnlyKeys(PgType.values());
    try (Connection theirs = PostgresCluster.shared().connect("postgres")) {
      theirs.createStatement().execute("SET TimeZone = 'UTC'");
      for (PgType base : PgType.values()) {
        List<String> texts = new ArrayList<>(samples.get(base));
        for (String text : texts) {
          checkForm(theirs, WireType.of(base), text);
        }
        texts.add(null);
        checkForm(theirs, new WireType(base, true, -1), ArrayForms.text(texts));
        checkForm(theirs, new WireType(base, true, -1), "{}");
      }
    }
  }

  private static void checkForm(Connection theirs, WireType type, String text) throws SQLException {
    String sql =
        "SELECT %s(v)::text, pg_typeof(v)::oid FROM CAST(?::text AS %s%s) v"
            .formatted(
                type.isArray()
                    ? "array_send"
                    : outcome(theirs, "SELECT typsend FROM pg_type WHERE oid = " + type.oid())
                        .replaceAll("[\\[\\]]", ""),
                type.base().shortName(),
                type.isArray() ? "[]" : "");
    byte[] form = BinaryForms.write(type, text);
    assertThat(outcome(theirs, sql, text))
        .as(text)
        .isEqualTo("[[\\x" + HexFormat.of().formatHex(form) + ", " + type.oid() + "]]");
    assertThat(BinaryForms.read(type, ByteBuffer.wrap(form))).isEqualTo(text);
  }
}
