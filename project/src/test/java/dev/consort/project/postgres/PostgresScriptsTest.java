package dev.consort.project.postgres;

import dev.consort.project.scripts.ScriptsTest;
import dev.consort.testing.PostgresCluster;

class PostgresScriptsTest extends ScriptsTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }
}
