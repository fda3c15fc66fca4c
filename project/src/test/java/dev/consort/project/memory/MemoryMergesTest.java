package dev.consort.project.memory;

import dev.consort.project.trust.RandomMergesTest;

class MemoryMergesTest extends RandomMergesTest {
  @Override
  protected String database() {
    return "memory";
  }

  @Override
  protected int seeds() {
    return 5;
  }
}
