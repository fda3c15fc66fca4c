package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeReadersTest {
  @TempDir Path root;
  private String database;

  @Test
  void onlyTheRolesThatThePublisherNamesCanPull() throws SQLException {
    database = PostgresCluster.shared().createDatabase();
    sql(
        """
        CREATE ROLE @alice LOGIN PASSWORD 'word'; GRANT CREATE ON DATABASE @ TO @alice;
        CREATE ROLE @bob LOGIN PASSWORD 'word'; CREATE ROLE "@ Curators'" ROLE @bob;
        ALTER DEFAULT PRIVILEGES FOR ROLE @alice GRANT ALL ON TABLES TO @bob""");
    try (Lab alice = lab("alice").edit("source s(x: int). share s.")) {
      alice.apply(Change.insert("s", 1)).publish();
    }
    try (Lab bob = lab("bob").edit("peer alice. relation r(x: int). r(X) :- alice.s(X).")) {
      assertShutOut(bob);
      publishTo("\"@ Curators'\"");
      bob.pull();
      assertThat(bob.rows("r")).containsExactly("[1]");
      publishTo("");
      assertShutOut(bob);
      publishTo("'PUBLIC'");
      bob.pull();

      // That is also how earlier releases left it.
      assertThatThrownBy(() -> publishTo("'@bbo'")).hasMessageContaining("bbo`, which is no role");
      assertShutOut(bob);
    }
  }

  @Test
  void aFolderCannotHaveReaders() {
    Lab.write(root.resolve(Settings.FILE), "exchange = 'out'\nexchange_readers = ['bob']");
    Lab.write(root.resolve("rules.dl"), "source s(x: int). share s.");
    try (Project project = Project.open(root, Settings.read(root))) {
      project.sync();
      assertThatThrownBy(project.peers()::publish).hasMessageContaining("`exchange_readers`");
    }
  }

  private static void assertShutOut(Lab lab) {
    assertThatThrownBy(lab::pull)
        .hasMessageContainingAll("may not read what `alice` publishes", "exchange_readers");
  }

  private void publishTo(String roles) {
    Path folder = root.resolve("alice");
    Lab.write(
        folder.resolve(Settings.FILE),
        "name = 'alice'\nexchange = '%s'\nexchange_readers = [%s]"
            .formatted(url("alice"), roles.replace("@", database)));
    try (Project project = Project.open(folder, Settings.read(folder))) {
      project.peers().publish();
    }
  }

  private Lab lab(String name) {
    return Lab.in(root.resolve(name), name, url(name), "");
  }

  private String url(String name) {
    return "postgresql://%s%s:word@127.0.0.1:%d/%1$s"
        .formatted(database, name, PostgresCluster.shared().port());
  }

  private void sql(String sql) throws SQLException {
    try (Connection connection = PostgresCluster.shared().connect(database);
        Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("@", database));
    }
  }
}
