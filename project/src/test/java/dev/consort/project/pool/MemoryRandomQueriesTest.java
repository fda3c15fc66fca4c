package dev.consort.project.pool;

class MemoryRandomQueriesTest extends RandomQueriesTest {
  @Override
  String database() {
    return "memory";
  }

  @Override
  int seeds() {
    return 6;
  }
}
