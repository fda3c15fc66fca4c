package dev.consort.project.postgres;

import dev.consort.project.trust.RandomMergesTest;
import dev.consort.testing.PostgresCluster;

class PostgresMergesTest extends RandomMergesTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }

  @Override
  protected int seeds() {
    return 1;
  }
}
