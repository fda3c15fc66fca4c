package dev.consort.project.postgres;

import dev.consort.project.views.ViewsInProjectsTest;
import dev.consort.testing.PostgresCluster;
import java.sql.SQLException;

class PostgresViewsInProjectsTest extends ViewsInProjectsTest {
  @Override
  protected String databaseUrl() throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    return cluster.url(cluster.createDatabase());
  }
}
