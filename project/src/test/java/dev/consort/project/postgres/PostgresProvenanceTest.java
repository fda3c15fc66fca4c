package dev.consort.project.postgres;

import dev.consort.project.provenance.ProvenanceTest;
import dev.consort.testing.PostgresCluster;

class PostgresProvenanceTest extends ProvenanceTest {
  @Override
  protected String database() {
    return PostgresCluster.shared().url("postgres");
  }
}
