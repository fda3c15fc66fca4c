package dev.consort.project.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Project;
import dev.consort.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class PostgresPoolTest extends PoolCases {
  @Override
  String database() {
    return PostgresCluster.shared().url("postgres");
  }

  @Override
  void damage() throws SQLException {
    execute(
        """
        DO $$ DECLARE item text; BEGIN
          FOR item IN SELECT name FROM SCHEMA_."#pool" LOOP
            EXECUTE 'TRUNCATE SCHEMA_.' || quote_ident(item);
          END LOOP;
        END $$""");
  }

  @Test
  void aRoleThatMayOnlyReadUsesWhatItMayAndKeepsNothing() throws SQLException {
    String role = shop.settings.schema();
    String grant = "GRANT SELECT ON ALL TABLES IN SCHEMA SCHEMA_ TO " + role;
    execute("CREATE ROLE " + role + " LOGIN PASSWORD 'word'");
    execute("GRANT USAGE ON SCHEMA SCHEMA_ TO " + role + "; " + grant);
    String url =
        "postgresql://%s:word@127.0.0.1:%d/postgres"
            .formatted(role, PostgresCluster.shared().port());
    try (Project reader = Project.open(shop.folder, shop.settings.with(url, null))) {
      shop.ask(reader, BY_ITEM);
      assertThat(shop.project.cache()).isEmpty();
      shop.ask(BY_ITEM);
      assertThat(shop.ask(reader, BY_ITEM).get(0).way()).isEqualTo(Stage.Way.COMPUTED);
      execute("GRANT SELECT (key) ON SCHEMA_.\"#catalog\" TO " + role);
      shop.reopen(0);
      shop.apply(Shop.sale(1, "nail", 1, 1, "1.00"));
      assertThat(shop.ask(reader, BY_ITEM).get(0).way()).isEqualTo(Stage.Way.MAINTAINED);
      assertThat(shop.project.cache()).extracting(CachedResult::behind).containsOnly(1L);
      assertThatThrownBy(reader::clearCache).hasMessageContaining("may not change");
    }
  }

  @Test
  void aQueryKeepsItsResultWhileAWriterHoldsTheLock() throws SQLException {
    try (Connection writer = PostgresCluster.shared().connect("postgres");
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("LOCK " + shop.settings.schema() + ".\"#lock\" IN EXCLUSIVE MODE");
      shop.ask(BY_ITEM);
      assertThat(shop.ways(BY_ITEM)).startsWith(Stage.Way.REUSED);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = PostgresCluster.shared().connect("postgres");
        Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("SCHEMA_", shop.settings.schema()));
    }
  }
}
