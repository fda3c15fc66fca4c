package dev.consort.project.memory;

import dev.consort.project.views.ViewsInProjectsTest;

class MemoryViewsInProjectsTest extends ViewsInProjectsTest {
  @Override
  protected String databaseUrl() {
    return "memory";
  }
}
