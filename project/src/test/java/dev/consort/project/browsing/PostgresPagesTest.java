package dev.consort.project.browsing;

import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;

class PostgresPagesTest extends PagesTest {
  @Override
  Settings settings() {
    return Settings.DEFAULT.with(PostgresCluster.shared().url("postgres"), "pages");
  }
}
