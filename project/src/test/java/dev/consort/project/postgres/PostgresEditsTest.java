package dev.consort.project.postgres;

import dev.consort.project.edits.RandomEditsTest;
import dev.consort.testing.PostgresCluster;

class PostgresEditsTest extends RandomEditsTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }

  @Override
  protected int seeds() {
    return 3;
  }
}
