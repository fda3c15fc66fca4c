package dev.consort.project.memory;

import dev.consort.project.provenance.ProvenanceTest;

class MemoryProvenanceTest extends ProvenanceTest {
  @Override
  protected String database() {
    return "memory";
  }
}
