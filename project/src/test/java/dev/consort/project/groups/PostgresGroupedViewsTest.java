package dev.consort.project.groups;

import dev.consort.testing.PostgresCluster;

class PostgresGroupedViewsTest extends GroupedViewsTest {
  @Override
  String database() {
    return PostgresCluster.shared().url("postgres");
  }
}
