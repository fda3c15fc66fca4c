package dev.consort.engine.spark.cluster;

import dev.consort.engine.Workers;
import dev.consort.engine.spark.warehouse.DataFileWriter;
import dev.consort.engine.spark.warehouse.TableShape;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;

/** A task in which an executor reads some batches and writes them as Parquet files. */
public record LoadTask(List<Integer> positions, List<Workers.Batch> batches)
    implements Serializable {
  /** Enough for a file that needs no merging, and little to rewrite when one batch changes. */
  private static final long TASK_BYTES = 12 << 20;

  /** The files that a task wrote, or else the positions of its batches. */
  public record Outcome(List<DataFile> files, List<Integer> left) implements Serializable {}

  public static List<Outcome> run(
      Cluster cluster,
      Configuration hadoop,
      String folder,
      TableShape shape,
      List<Workers.Batch> batches)
      throws IOException {
    JavaSparkContext context = cluster.withReaders();
    List<LoadTask> tasks = divide(batches, context.defaultParallelism());
    var settings = context.broadcast(new SerializableConfiguration(hadoop));
    String columns = shape.toString();
    try {
      return context
          .parallelize(tasks, tasks.size())
          .map(task -> task.write(settings.value().value(), folder, TableShape.parse(columns)))
          .collect();
    } finally {
      settings.destroy();
    }
  }

  private static List<LoadTask> divide(List<Workers.Batch> batches, int cores) {
    long share =
        Math.min(TASK_BYTES, batches.stream().mapToLong(Workers.Batch::bytes).sum() / cores);
    List<LoadTask> tasks = new ArrayList<>();
    long bytes = share;
    for (int position = 0; position < batches.size(); position++) {
      if (bytes >= share) {
        tasks.add(new LoadTask(new ArrayList<>(), new ArrayList<>()));
        bytes = 0;
      }
      LoadTask task = tasks.get(tasks.size() - 1);
      task.positions().add(position);
      task.batches().add(batches.get(position));
      bytes += batches.get(position).bytes();
    }
    return tasks;
  }

  private Outcome write(Configuration hadoop, String folder, TableShape shape) {
    try (var writer = new DataFileWriter(hadoop, folder, shape)) {
      for (Workers.Batch batch : batches) {
        batch.read(writer::add);

        TaskContext.get().taskMetrics().inputMetrics().incBytesRead(batch.bytes());
      }
      return new Outcome(writer.finish(), List.of());
    } catch (RuntimeException | LinkageError unreadHere) {
      // The driver reads them again, and reports whatever is wrong in its own words.
      return new Outcome(List.of(), positions);
    }
  }
}
