package dev.consort.project.history;

class EmbeddedKeptHistoryTest extends KeptHistoryTest {
  @Override
  protected String database() {
    return "";
  }

  @Override
  protected int seeds() {
    return 1;
  }
}
