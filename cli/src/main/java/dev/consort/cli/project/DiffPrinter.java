package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.terminal.Colour;
import dev.consort.cli.terminal.Progress;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Change;
import dev.consort.project.printing.OutputRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints changes, which come relation by relation: as a table for each, with a sign before every
 * row, and in the other formats as {@code apply}'s three columns.
 */
final class DiffPrinter implements BiConsumer<Relation, Change>, AutoCloseable {
  private final Terminal terminal;
  private final Progress progress;
  private final boolean isTable;
  private @Nullable RowWriter out;
  private @Nullable Relation current;

  DiffPrinter(Terminal terminal, OutputFormat format, Progress progress) {
    this.terminal = terminal;
    this.progress = progress;
    isTable = format == OutputFormat.TABLE;
    out = isTable ? null : terminal.rows(format, OutputRows.LINE_COLUMNS);
  }

  @Override
  public void accept(Relation relation, Change change) {
    progress.close();
    if (isTable && !relation.equals(current)) {
      startTable(relation);
    }
    Objects.requireNonNull(out).write(isTable ? signed(change) : OutputRows.line(relation, change));
  }

  @Override
  public void close() {
    progress.close();
    if (out != null) {
      out.close();
    }
  }

  private void startTable(Relation relation) {
    if (out != null) {
      out.close();
      terminal.println("");
    }
    current = relation;
    terminal.printlnPainted(
        Colour.BOLD.paint("diff " + Printable.escape(relation.name()), terminal.colours().out()));
    List<String> columns = new ArrayList<>(OutputRows.columns(relation));
    columns.add(0, "change");
    out = terminal.rows(OutputFormat.TABLE, columns);
  }

  private static List<@Nullable Object> signed(Change change) {
    long copies = Math.abs(change.weight());
    List<@Nullable Object> row = new ArrayList<>(OutputRows.printable(change.row()));
    row.add(0, (change.weight() < 0 ? "-" : "+") + (copies == 1 ? "" : copies));
    return row;
  }
}
