package dev.consort.engine.spark.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.Test;

class IcebergTablesTest {
  private static final String SHARED = "/lake/shared.parquet";

  private final InMemoryFileIO files = new InMemoryFileIO();

  /** Its purge deletes a table's data files, whatever {@code gc.enabled} says. */
  private final class PurgingCatalog extends InMemoryCatalog {
    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
      if (purge) {
        files.deleteFile(SHARED);
      }
      return super.dropTable(table, purge);
    }
  }

  @Test
  void droppingATableRemovesItsMetadataButNoFileThatAnotherShares() throws IOException {
    try (var catalog = new PurgingCatalog()) {
      catalog.initialize("lake", Map.of());
      var tables = new IcebergTables(catalog, "shop");
      files.addFile(SHARED, new byte[1]);
      DataFile file =
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath(SHARED)
              .withFileSizeInBytes(1)
              .withRecordCount(1)
              .build();
      TableRows rows = TableRows.in(new TableShape(List.of(Type.INT), false), List.of(file));
      tables.put("old", rows, List.of(), overwrite -> {});
      tables.put("old", rows, List.of(), overwrite -> {});
      long kept = tables.put("new", rows, List.of(), overwrite -> {});
      Table old = tables.find("old").orElseThrow();
      List<String> metadata = new ArrayList<>(ReachableFileUtil.manifestListLocations(old));
      metadata.addAll(ReachableFileUtil.metadataFileLocations(old, true));
      assertThat(metadata).hasSize(4).allMatch(files::fileExists);

      tables.drop("old");

      assertThat(tables.find("old")).isEmpty();
      assertThat(metadata).noneMatch(files::fileExists);
      assertThat(tables.files("new", kept))
          .singleElement()
          .matches(data -> files.fileExists(data.location()));
    }
  }
}
