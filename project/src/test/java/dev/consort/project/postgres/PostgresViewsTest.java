package dev.consort.project.postgres;

import dev.consort.project.views.ViewsTest;
import dev.consort.testing.PostgresCluster;
import java.sql.SQLException;

class PostgresViewsTest extends ViewsTest {
  @Override
  protected String databaseUrl() throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    return cluster.url(cluster.createDatabase());
  }
}
