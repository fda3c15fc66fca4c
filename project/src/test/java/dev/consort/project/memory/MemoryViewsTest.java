package dev.consort.project.memory;

import dev.consort.project.views.ViewsTest;

class MemoryViewsTest extends ViewsTest {
  @Override
  protected String databaseUrl() {
    return "memory";
  }
}
