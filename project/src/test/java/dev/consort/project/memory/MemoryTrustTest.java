package dev.consort.project.memory;

import dev.consort.project.trust.RandomTrustTest;

class MemoryTrustTest extends RandomTrustTest {
  @Override
  protected String database() {
    return "memory";
  }

  @Override
  protected int seeds() {
    return 20;
  }
}
