package dev.consort.join.files;

import dev.consort.join.JoinRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints results. A cell is spelled once, as it is read, however many results it is part of. */
interface Printer {
  static Printer of(FileJoin.Destination destination) {
    return switch (destination.format()) {
      case CSV, JSON -> new LinePrinter(destination);
      default -> new RowPrinter(destination);
    };
  }

  /** The form in which to store a cell. Called on the readers' threads. */
  String spell(@Nullable String cell, boolean isLiteral);

  /** What to store after each cell. */
  default byte endOfCell() {
    return Payload.END;
  }

  /** Whether a line of CSV without quotes is already its cells as they are to be stored. */
  default boolean takesPlainLines() {
    return false;
  }

  void start(List<String> columns);

  /** Prints two {@link Payload}s of spelled cells as one row. */
  void print(JoinRow left, JoinRow right);

  void flush();

  void finish();
}
