package dev.consort.project.memory;

import dev.consort.project.scripts.ScriptsTest;

class MemoryScriptsTest extends ScriptsTest {
  @Override
  protected String database() {
    return "memory";
  }
}
