package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @TempDir Path folder;

  /** Soufflé and a recursive query in DuckDB give the same two counts. */
  @Test
  void genesHasTheKnownCountsAndFollowsAnEdit() throws IOException {
    Path genes = Checkout.copy("examples/genes", folder);
    assertThat(Run.in(genes, "sync", "--json").succeeded())
        .containsPattern("\"ancestor\",\"strategy\":\"\\w+\",\"rows\":595072,")
        .containsPattern("\"annotated\",\"strategy\":\"\\w+\",\"rows\":1864845,");

    Path edges = genes.resolve("data/edge.tsv");
    Files.writeString(edges, Files.readString(edges).replace("GO:0000002\tGO:0007005\tis_a\n", ""));
    assertThat(Run.in(genes, "sync", "--json").succeeded())
        .containsPattern("\"ancestor\",\"strategy\":\"incremental\"")
        .containsPattern("\"annotated\",\"strategy\":\"incremental\"");
    Run.in(genes, "verify").succeeded();
  }

  @Test
  void exchangeDerivesThroughItsCycle() throws IOException {
    Path exchange = Checkout.copy("examples/exchange", folder);
    Run.in(exchange, "sync").succeeded();
    assertThat(Run.in(exchange, "show", "B", "--format", "csv").succeeded())
        .isEqualTo("id,name\n1,3\n3,2\n3,5\n");
    assertThat(Run.in(exchange, "show", "U", "--format", "csv").succeeded())
        .isEqualTo("name,canonical\n2,5\n3,3\n");
  }
}
