package dev.consort.engine.spark;

import dev.consort.engine.spark.warehouse.DataFileWriter;
import dev.consort.engine.spark.warehouse.TableRows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.DataFile;

/** Merges small files once there are many. Large ones stay, so a merge is never much work. */
record Compaction(Jobs jobs, ScratchSpace workspace) {
  private static final long SMALL_BYTES = 512 << 10;
  private static final long MERGED_BYTES = 8 << 20;
  private static final int MOST_SMALL = 8;

  TableRows of(TableRows rows) {
    TableRows small =
        rows.keeping(
            file ->
                file.fileSizeInBytes() < SMALL_BYTES
                    && file.recordCount() < DataFileWriter.MOST_ROWS / 4);
    if (small.files().size() <= MOST_SMALL) {
      return rows;
    }
    TableRows merged = rows.filesOutside(small).plus(TableRows.holding(rows.shape(), rows.held()));
    List<DataFile> bin = new ArrayList<>();
    for (Iterator<DataFile> files = small.files().iterator(); files.hasNext(); ) {
      bin.add(files.next());
      TableRows full = TableRows.in(rows.shape(), bin);
      if (!files.hasNext()
          || full.bytes() >= MERGED_BYTES
          || full.count() >= DataFileWriter.MOST_ROWS / 2) {
        merged = merged.plus(bin.size() == 1 ? full : jobs.copy(full, true, workspace.newFolder()));
        bin = new ArrayList<>();
      }
    }
    return merged;
  }
}
