package dev.consort.project.groups;

import dev.consort.testing.PostgresCluster;

class PostgresKnownFaultsTest extends KnownFaultsTest {
  @Override
  String database() {
    return PostgresCluster.shared().url("postgres");
  }
}
