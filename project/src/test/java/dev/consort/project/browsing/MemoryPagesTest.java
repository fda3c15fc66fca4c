package dev.consort.project.browsing;

import dev.consort.project.folder.Settings;

class MemoryPagesTest extends PagesTest {
  @Override
  Settings settings() {
    return Settings.DEFAULT.with("memory", null);
  }
}
