package dev.consort.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DuckDbStartTest {
  @Test
  void thisDriverCanBeToldToSkipTheFlightRecorder() {
    assertThat(DuckDbStart.skipFlightRecorder()).isTrue();
  }
}
