package dev.consort.project.pool;

import dev.consort.testing.PostgresCluster;

class PostgresRandomQueriesTest extends RandomQueriesTest {
  @Override
  String database() {
    return PostgresCluster.shared().url("postgres");
  }

  @Override
  int seeds() {
    return 1;
  }
}
