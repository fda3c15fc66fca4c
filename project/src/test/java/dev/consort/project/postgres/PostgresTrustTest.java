package dev.consort.project.postgres;

import dev.consort.project.trust.RandomTrustTest;
import dev.consort.testing.PostgresCluster;

class PostgresTrustTest extends RandomTrustTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }

  @Override
  protected int seeds() {
    return 2;
  }
}
