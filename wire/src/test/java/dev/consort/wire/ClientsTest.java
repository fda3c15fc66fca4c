package dev.consort.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a script of each real client. The scripts of Python and Node make their own assertions. */
class ClientsTest {
  private static final String PYTHON = "/usr/bin/python3";

  @TempDir Path folder;

  @Test
  void psql() throws Exception {
    Path psql = Programs.require("apt-get install postgresql-client", "psql");
    try (var port = new OpenPort(folder)) {
      port.sync("checks.sql", "CREATE VIEW wrong AS SELECT * FROM hop WHERE origin < 0");
      port.sync("checks.dl", "assert empty wrong.");
      Files.writeString(folder.resolve("script"), OpenPort.resource("psql.txt"));
      String printed = port.run(Map.of(), psql.toString(), "-X", "-A", "-f", "script");
      assertThat(printed).isEqualTo(OpenPort.resource("psql-printed.txt"));
    }
  }

  /** A comment after a statement gives the first column of its rows. */
  @Test
  void theManualsExample() throws Exception {
    String page =
        Files.readString(Path.of(Files.exists(Path.of("docs")) ? "docs" : "../docs", "clients.md"));
    try (var port = new OpenPort(folder);
        Connection client = port.connect()) {
      for (String line : page.split("```sql\n", -1)[1].split("```", -1)[0].lines().toList()) {
        String[] parts = line.split("-- ", -1);
        assertThat(OpenPort.outcome(client, line))
            .as(line)
            .startsWith(parts.length == 1 ? "count" : "[[" + parts[1].replace(", ", "], [") + "]]");
      }
    }
  }

  @Test
  void psycopgWithPandas() throws Exception {
    Programs.requireSuccess(
        "apt-get install python3-psycopg python3-pandas",
        PYTHON,
        "-c",
        "from importlib.util import find_spec as has; assert has('psycopg') and has('pandas')");
    try (var port = new OpenPort(folder)) {
      assertThat(port.run(Map.of(), PYTHON, "-W", "ignore", "-c", OpenPort.resource("client.py")))
          .isEqualTo("passed\n");
    }
  }

  @Test
  void nodePostgres() throws Exception {
    String library =
        Programs.requireSuccess(
            "npm install --global pg", "sh", "-c", "ls -d \"$(npm root --global)/pg\"");
    try (var port = new OpenPort(folder)) {
      Map<String, String> environment =
          Map.of("NODE_PATH", Path.of(library).getParent().toString(), "TZ", "Asia/Kolkata");
      assertThat(port.run(environment, "node", "-e", OpenPort.resource("client.js")))
          .isEqualTo("passed\n");
    }
  }
}
