package dev.consort.engine.spark;

import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.ParquetWriter;
import dev.consort.engine.spark.warehouse.Rows;
import dev.consort.engine.spark.warehouse.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes rows from outside, holding them while they are few and streaming them to files after. */
final class Intake implements AutoCloseable {
  private final Workspace workspace;
  private final Shape shape;
  private final List<@Nullable Object[]> held = new ArrayList<>();
  private long characters;
  private @Nullable ParquetWriter writer;

  Intake(Workspace workspace, Shape shape) {
    this.workspace = workspace;
    this.shape = shape;
  }

  void add(@Nullable Object[] row) {
    held.add(Arrays.copyOf(row, shape.width()));
    characters += Workspace.characters(row);
    if (held.size() > workspace.heldRows() || characters > workspace.heldBytes()) {
      Guard.run(this::flush);
    }
  }

  Rows finish() {
    return writer == null
        ? Rows.holding(shape, held)
        : Guard.call(() -> Rows.in(shape, flush().finish()));
  }

  @Override
  public void close() {
    if (writer != null) {
      Guard.run(writer::close);
    }
  }

  private ParquetWriter flush() {
    if (writer == null) {
      writer = new ParquetWriter(workspace.warehouse().hadoop(), workspace.newFolder(), shape);
    }
    held.forEach(writer::add);
    held.clear();
    characters = 0;
    return writer;
  }
}
