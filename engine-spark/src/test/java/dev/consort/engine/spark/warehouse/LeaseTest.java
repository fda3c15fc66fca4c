package dev.consort.engine.spark.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
  @TempDir Path root;

  @Test
  void aLeaseRefusesOthersUntilItIsGivenUpOrLapses() throws IOException {
    var hadoop = new Configuration();
    LocalFiles.SETTINGS.forEach(hadoop::set);
    var warehouse = new Warehouse(hadoop, root.toString(), "schema");
    Path file = root.resolve("lease");
    Duration term = Duration.ofHours(1);

    WriterLock first = Lease.take(warehouse, file.toString(), term).orElseThrow();
    assertThat(Lease.take(warehouse, file.toString(), term)).isEmpty();

    Files.setLastModifiedTime(
        file, java.nio.file.attribute.FileTime.from(Instant.now().minus(term.multipliedBy(2))));
    WriterLock second = Lease.take(warehouse, file.toString(), term).orElseThrow();
    first.close();
    assertThat(Lease.take(warehouse, file.toString(), term)).isEmpty();

    second.close();
    assertThat(file).doesNotExist();
  }
}
