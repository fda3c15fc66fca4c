package dev.consort.project.groups;

class MemoryGroupedViewsTest extends GroupedViewsTest {
  @Override
  String database() {
    return "memory";
  }
}
