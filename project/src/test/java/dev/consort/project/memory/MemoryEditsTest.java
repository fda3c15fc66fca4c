package dev.consort.project.memory;

import dev.consort.project.edits.RandomEditsTest;

class MemoryEditsTest extends RandomEditsTest {
  @Override
  protected String database() {
    return "memory";
  }

  @Override
  protected int seeds() {
    return 20;
  }
}
