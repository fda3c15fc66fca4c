package dev.consort.project;

class MemoryGroupCommitTest extends GroupCommitTest {
  @Override
  String database() {
    return "memory";
  }
}
