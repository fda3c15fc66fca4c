package dev.consort.project.groups;

class MemoryKnownFaultsTest extends KnownFaultsTest {
  @Override
  String database() {
    return "memory";
  }
}
