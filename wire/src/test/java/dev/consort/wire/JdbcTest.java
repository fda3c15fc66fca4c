package dev.consort.wire;

import static dev.consort.wire.OpenPort.outcome;
import static dev.consort.wire.OpenPort.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.WriteOptions;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

class JdbcTest {
  private static final String ENDLESS =
      "SELECT count(*) FROM hop a, hop b, hop c, hop d WHERE a.origin + b.origin + c.origin + d.origin < 0";

  @TempDir Path folder;
  private OpenPort port;
  private Connection client;

  @BeforeEach
  void open() throws Exception {
    port = new OpenPort(folder);
    client = port.connect();
  }

  @AfterEach
  void close() throws Exception {
    client.close();
    port.close();
  }

  @Test
  void aTransactionHasOneTimeAndTheNextALaterOne() throws Exception {
    String insert = "INSERT INTO item (id, seen) VALUES (1, now()), (2, now())";
    assertThat(outcome(client, insert + " RETURNING seen = localtimestamp"))
        .isEqualTo("[[t], [t]]");
    client.setAutoCommit(false);
    outcome(client, insert);
    outcome(client, insert);
    client.commit();
    assertThat(outcome(client, "SELECT count(*) FROM item GROUP BY seen ORDER BY seen"))
        .isEqualTo("[[2], [4]]");
  }

  @Test
  void aPreparedUpsertTakesTheTimeOfEachRun() throws Exception {
    String upsert =
        "INSERT INTO item (id, seen) VALUES (?, now()) ON CONFLICT (id) DO UPDATE SET seen = now() RETURNING seen";
    assertThat(IntStream.range(0, 9).mapToObj(run -> outcome(client, upsert, 1)))
        .doesNotHaveDuplicates()
        .allMatch(answer -> answer.startsWith("[[2"));
    assertThat(outcome(client, "SELECT count(*) FROM item")).isEqualTo("[[1]]");
  }

  @Test
  void simpleQueriesTakeTheZoneThatTheDriverAddsToADate() throws Exception {
    Object day = java.sql.Date.valueOf("2026-01-31");
    Object moment = java.sql.Timestamp.valueOf("2026-01-31 10:11:12.5");
    try (Connection simple = port.connect(OpenPort.FULL, "preferQueryMode=simple")) {
      assertThat(outcome(simple, "INSERT INTO item (added, seen) VALUES (?, ?)", day, moment))
          .isEqualTo("count 1");
      assertThat(
              outcome(
                  simple, "SELECT added, seen FROM item WHERE added = ? AND seen = ?", day, moment))
          .isEqualTo("[[2026-01-31, 2026-01-31 10:11:12.5]]");
      assertThat(
              outcome(
                  simple,
                  "SELECT '2026-01-31 -05:30'::date, '2026-01-31 +01'::timestamp,"
                      + " '2026-01-31 +01'::timestamptz, '10:11:12.5-05'::time"))
          .isEqualTo("[[2026-01-31, 2026-01-31 00:00:00, 2026-01-30 23:00:00+00, 10:11:12.5]]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", "prepareThreshold=-1"})
  void valuesGoThereAndBackAsTextAndInBinary(String mode) throws Exception {
    Object[] row = {
      7L,
      "it's \\ \r\n 😀 $1",
      new BigDecimal("-12.50"),
      java.sql.Date.valueOf("2026-01-31"),
      java.sql.Timestamp.valueOf("2026-01-31 12:00:00.000123"),
      true,
      0.1
    };
    try (Connection connection = port.connect(OpenPort.FULL, mode)) {
      assertThat(outcome(connection, "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?)", row))
          .isEqualTo("count 1");
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT * FROM item WHERE id = ? AND name = ? AND price = ? AND added = ? AND seen = ? AND ok = ? AND weight = ?");
      for (int at = 0; at < row.length; at++) {
        query.setObject(at + 1, row[at]);
      }
      ResultSet found = query.executeQuery();
      assertThat(found.next()).isTrue();
      for (int at = 0; at < row.length; at++) {
        assertThat(found.getObject(at + 1)).isEqualTo(row[at]);
      }
      assertThat(
              outcome(
                  connection, "SELECT id FROM item WHERE id = ANY(?)", (Object) new long[] {1, 7}))
          .isEqualTo("[[7]]");
    }
  }

  @Test
  void aBatchIsOneVersionAndACursorFetchesInParts() throws Exception {
    client.setAutoCommit(false);
    PreparedStatement insert = client.prepareStatement("INSERT INTO item (id, name) VALUES (?, ?)");
    for (int id = 0; id < 1500; id++) {
      insert.setInt(1, id);
      insert.setString(2, id % 2 == 0 ? null : "x".repeat(2000));
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(1500).containsOnly(1);
    client.commit();
    assertThat(port.project().version()).isEqualTo(2);

    Statement query = client.createStatement();
    query.setFetchSize(100);
    assertThat(rows(query.executeQuery("SELECT id, name FROM item ORDER BY id")))
        .isEqualTo(
            IntStream.range(0, 1500)
                .mapToObj(id -> Arrays.asList("" + id, id % 2 == 0 ? null : "x".repeat(2000)))
                .toList());
  }

  @Test
  void listsTablesAndColumns() throws Exception {
    DatabaseMetaData catalogs = client.getMetaData();
    assertThat(
            rows(
                catalogs.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"}),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .hasToString(
            "[[hop, TABLE, null], [item, TABLE, null], [route, VIEW, null], [total, VIEW, Prices by name]]");
    assertThat(
            rows(
                catalogs.getColumns(null, null, "total", "%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "DECIMAL_DIGITS",
                "REMARKS"))
        .hasToString("[[name, text, 0, null], [n, int8, 0, How many], [price, numeric, 2, null]]");
    assertThat(rows(catalogs.getSchemas(), "TABLE_SCHEM"))
        .hasToString("[[information_schema], [pg_catalog], [public]]");
    assertThat(rows(catalogs.getCatalogs())).hasToString("[[shop]]");
    assertThat(rows(catalogs.getPrimaryKeys(null, "public", "item"))).isEmpty();
    assertThat(rows(catalogs.getImportedKeys(null, "public", "item"))).isEmpty();
    assertThat(rows(catalogs.getIndexInfo(null, "public", "item", false, true))).isEmpty();
    assertThat(rows(catalogs.getTypeInfo(), "TYPE_NAME")).contains(List.of("numeric"));
    assertThat(
            outcome(
                client,
                "SELECT column_name, data_type, numeric_scale FROM information_schema.columns WHERE table_name = ? AND ordinal_position IN (3, 5) ORDER BY 1",
                "item"))
        .isEqualTo("[[price, numeric, 2], [seen, timestamp without time zone, null]]");
  }

  @Test
  void catalogQueriesReachNoFileAndChangeNothing() throws Exception {
    String file = Files.writeString(folder.resolve("private.csv"), "a\n1\n").toString();
    for (String from :
        List.of(
            "read_csv('" + file + "')",
            "'" + file + "'",
            "\"" + file + "\"",
            "duckdb_settings()")) {
      assertThat(outcome(client, "SELECT * FROM pg_class, " + from)).as(from).startsWith("error");
    }
    assertThat(
            outcome(
                client, "WITH t AS (TABLE pg_class) DELETE FROM outline_relation RETURNING name"))
        .startsWith("error");
    assertThat(outcome(client, "DECLARE c CURSOR WITH HOLD FOR DROP VIEW pg_class"))
        .isEqualTo("error 42601");
    assertThat(outcome(client, "SELECT count(*) FROM pg_class")).isEqualTo("[[4]]");
    assertThat(outcome(client, "COPY item TO '" + file + "'")).isEqualTo("error 0A000");
  }

  @Test
  void followsAnEditedProgram() throws Exception {
    port.sync("more.sql", "CREATE VIEW extra AS SELECT 1 AS id");
    for (int run = 0; run < 7; run++) {
      assertThat(outcome(client, "SELECT * FROM extra WHERE id = ?", 1)).isEqualTo("[[1]]");
    }
    port.sync("more.sql", "CREATE VIEW extra AS SELECT 'a' AS name, 1 AS id");
    assertThat(outcome(client, "SELECT * FROM extra WHERE id = ?", 1)).isEqualTo("[[a, 1]]");
    assertThat(rows(client.getMetaData().getColumns(null, null, "extra", "%"))).hasSize(2);
  }

  @Test
  void warnsOfRowsThatAreStalled() throws Exception {
    Path file = Files.writeString(folder.resolve("rate.csv"), "n\n1\n");
    port.sync("rate.dl", "source rate(n: int) from \"rate.csv\".");
    Files.writeString(file, "n\nmany\n");
    port.project().following().refresh(source -> true, WriteOptions.DEFAULT);
    for (String sql : List.of("SELECT n FROM rate WHERE n = 1", "SELECT max(n) FROM rate")) {
      Statement query = client.createStatement();
      assertThat(rows(query.executeQuery(sql))).hasToString("[[1]]");
      assertThat(query.getWarnings().getMessage()).startsWith("`rate` is stalled at version 2");
    }
    assertThat(outcome(client, "SELECT state FROM consort_status WHERE name = ?", "rate"))
        .isEqualTo("[[stalled]]");
  }

  @Test
  void anErrorHasItsPlaceInTheClientsText() throws Exception {
    PreparedStatement query =
        client.prepareStatement("UPDATE item\r\n SET name = ? || '😀\n' WHERE nmae = ''");
    query.setString(1, "a long value\nof two lines");
    ServerErrorMessage error =
        org.junit.jupiter.api.Assertions.assertThrows(PSQLException.class, query::execute)
            .getServerErrorMessage();
    assertThat(error.getSQLState()).isEqualTo("42703");
    assertThat(error.getPosition())
        .isEqualTo("UPDATE item\r\n SET name = $1 || '.\n' WHERE n".length());
    assertThat(error.getHint()).isEqualTo("did you mean `name`?");
    assertThat(outcome(client, "DELETE FROM total")).isEqualTo("error 42809");
    assertThat(outcome(client, "SET client_encoding = 'LATIN1'")).isEqualTo("error 22023");
  }

  @Test
  void aStatementCanBeCancelledOrTimedOut() throws Exception {
    outcome(client, "INSERT INTO hop SELECT n, 0 FROM generate_series(1, 1000) n");
    CompletableFuture<String> running =
        CompletableFuture.supplyAsync(() -> outcome(client, ENDLESS));
    while (!running.isDone()) {
      client.unwrap(PGConnection.class).cancelQuery();
      Thread.sleep(20);
    }
    assertThat(running.get()).isEqualTo("error 57014");
    outcome(client, "SET statement_timeout = '50ms'");
    assertThat(outcome(client, ENDLESS)).isEqualTo("error 57014");
    assertThat(outcome(client, "SHOW statement_timeout")).isEqualTo("[[50ms]]");
  }

  @Test
  void onlyTheFullTokenWrites() throws Exception {
    assertThatThrownBy(() -> port.connect("wrong", "")).extracting("SQLState").isEqualTo("28P01");
    outcome(client, "INSERT INTO hop VALUES (1, 2)");
    try (Connection reader = port.connect(OpenPort.READ_ONLY, "")) {
      for (String write :
          List.of(
              "INSERT INTO hop VALUES (2, 3)",
              "UPDATE hop SET origin = 0",
              "DELETE FROM hop",
              "TRUNCATE hop",
              "COPY hop FROM STDIN")) {
        assertThat(outcome(reader, write)).as(write).isEqualTo("error 42501");
      }
      assertThat(outcome(reader, "SELECT * FROM route")).isEqualTo("[[1, 2]]");
    }
  }

  @Test
  void aBadCopyNamesItsLineAndChangesNothing() throws Exception {
    var copier = client.unwrap(PGConnection.class).getCopyAPI();
    Map.of(
            "1,2\n3,x\n",
            "22P02",
            "1,2\n3\n",
            "22P04",
            "1,2\n3,4,5,6\n",
            "22P04",
            "1,2\n\"3,4\n",
            "22P04")
        .forEach(
            (text, state) ->
                assertThatThrownBy(
                        () ->
                            copier.copyIn(
                                "COPY hop FROM STDIN CSV", new java.io.StringReader(text)))
                    .hasMessageContaining("line 2 of COPY")
                    .extracting("SQLState")
                    .isEqualTo(state));
    assertThat(
            copier.copyIn("COPY hop FROM STDIN CSV", new java.io.StringReader("\uFEFF5,6\r\n7,8")))
        .isEqualTo(2);
    assertThat(outcome(client, "SELECT * FROM hop")).isEqualTo("[[5, 6], [7, 8]]");
  }

  @Test
  void whatIsNoMessageEndsOnlyItsOwnConnection() throws Exception {
    try (Socket stray = new Socket(InetAddress.getLoopbackAddress(), port.number())) {
      stray.getOutputStream().write("GET ".getBytes(StandardCharsets.UTF_8));
      assertThat(stray.getInputStream().read()).isEqualTo(-1);
    }
    assertThat(outcome(client, "SELECT current_user, current_schema()"))
        .isEqualTo("[[ann, public]]");
  }
}
