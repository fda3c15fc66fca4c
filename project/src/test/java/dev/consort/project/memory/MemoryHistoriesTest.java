package dev.consort.project.memory;

import dev.consort.project.random.RandomHistoriesTest;

class MemoryHistoriesTest extends RandomHistoriesTest {
  @Override
  protected String database() {
    return "memory";
  }

  @Override
  protected int seeds() {
    return 60;
  }
}
