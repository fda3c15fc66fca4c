package dev.consort.engine.spark;

import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.spark.warehouse.DataFileWriter;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes rows from outside, holding them while they are few and streaming them to files after. */
final class Intake implements AutoCloseable {
  private final ScratchSpace workspace;
  private final TableShape shape;
  private final List<@Nullable Object[]> held = new ArrayList<>();
  private long characters;
  private @Nullable DataFileWriter writer;

  Intake(ScratchSpace workspace, TableShape shape) {
    this.workspace = workspace;
    this.shape = shape;
  }

  void add(@Nullable Object[] row) {
    for (Object value : row) {
      SparkTypes.requireFinite(value);
    }
    held.add(Arrays.copyOf(row, shape.width()));
    characters += ScratchSpace.characters(row);
    if (held.size() > workspace.heldRows() || characters > workspace.heldBytes()) {
      Guard.run(this::flush);
    }
  }

  TableRows finish() {
    return writer == null
        ? TableRows.holding(shape, held)
        : Guard.call(() -> TableRows.in(shape, flush().finish()));
  }

  @Override
  public void close() {
    if (writer != null) {
      Guard.run(writer::close);
    }
  }

  private DataFileWriter flush() {
    if (writer == null) {
      writer = new DataFileWriter(workspace.warehouse().hadoop(), workspace.newFolder(), shape);
    }
    held.forEach(writer::add);
    held.clear();
    characters = 0;
    return writer;
  }
}
