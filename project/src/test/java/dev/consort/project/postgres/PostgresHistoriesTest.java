package dev.consort.project.postgres;

import dev.consort.project.random.RandomHistoriesTest;
import dev.consort.testing.PostgresCluster;

class PostgresHistoriesTest extends RandomHistoriesTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }
}
