package dev.consort.project.memory;

import dev.consort.project.trust.RandomCyclesTest;

class MemoryCyclesTest extends RandomCyclesTest {
  @Override
  protected String database() {
    return "memory";
  }

  @Override
  protected int seeds() {
    return 4;
  }
}
