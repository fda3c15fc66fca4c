package dev.consort.join.files;

import dev.consort.formats.output.OutputFormat;
import dev.consort.join.Band;
import dev.consort.join.JoinKind;
import dev.consort.join.JoinOptions;
import dev.consort.join.JoinProgress;
import dev.consort.join.JoinRow;
import dev.consort.join.ProgressiveJoin;
import dev.consort.join.Results;
import dev.consort.join.Side;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A join of two files, pipes or downloads, which prints each row as soon as it is found.
 *
 * @param band if present, how far apart the numbers in the last key column may be; the other key
 *     columns, and all of them without it, must hold equal text
 */
public record FileJoin(JoinInput left, JoinInput right, @Nullable Band band, JoinOptions options) {
  /**
   * Where and how to print.
   *
   * @param terminal whether control characters in the data must be spelled out
   */
  public record Destination(OutputStream out, OutputFormat format, boolean terminal) {}

  public FileJoin {
    if (left.keys().isEmpty() || left.keys().size() != right.keys().size()) {
      throw new IllegalArgumentException("both sides need the same number of key columns");
    }
    if (left.ignoresCase() != right.ignoresCase()) {
      throw new IllegalArgumentException("both sides must ignore case, or neither");
    }
    if (List.of().equals(left.columns())
        && (List.of().equals(right.columns()) || options.kind() == JoinKind.ANTI)) {
      throw new IllegalArgumentException("there is no column to print");
    }
  }

  /**
   * Runs to the end, telling the observer often how far it has come.
   *
   * @throws dev.consort.formats.FormatException if an input is malformed or breaks off
   * @throws dev.consort.join.SpillException if the disk fails or fills
   * @throws java.io.UncheckedIOException if the output cannot be written
   */
  public JoinProgress run(Destination destination, Consumer<JoinProgress> observer) {
    Printer printer = Printer.of(destination);
    try (var readers = new InputReaders(this, printer)) {
      var printing = new Printing(readers, printer, observer);
      JoinProgress progress = ProgressiveJoin.run(readers, options, printing);
      printer.finish();
      return progress;
    }
  }

  /** The left names, then the right ones, with a prefix on each that would otherwise repeat. */
  static List<String> columns(List<String> left, List<String> right) {
    Set<String> own = new HashSet<>();
    left.forEach(name -> own.add(fold(name)));
    right.forEach(name -> own.add(fold(name)));
    Set<String> taken = new HashSet<>();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < left.size() + right.size(); i++) {
      boolean isLeft = i < left.size();
      String name = isLeft ? left.get(i) : right.get(i - left.size());
      if (!taken.add(fold(name))) {
        String prefixed = (isLeft ? "left_" : "right_") + name;
        name = prefixed;
        for (int copy = 2; own.contains(fold(name)) || !taken.add(fold(name)); copy++) {
          name = prefixed + "_" + copy;
        }
      }
      columns.add(name);
    }
    return columns;
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Starts the printer once both headers are in, which neither reader has to wait for. */
  private static final class Printing implements Results {
    private final InputReaders readers;
    private final Printer printer;
    private final Consumer<JoinProgress> observer;

    /** A left row and a right one that hold nothing but nulls. */
    private List<JoinRow> blanks = List.of();

    private boolean started;

    Printing(InputReaders readers, Printer printer, Consumer<JoinProgress> observer) {
      this.readers = readers;
      this.printer = printer;
      this.observer = observer;
    }

    @Override
    public void accept(JoinRow left, JoinRow right) {
      if (!started) {
        startIfPossible();
      }
      printer.print(left, right);
    }

    @Override
    public void unmatched(Side side, JoinRow row) {
      if (!started) {
        startIfPossible();
      }
      printer.print(
          side == Side.LEFT ? row : blanks.get(0), side == Side.LEFT ? blanks.get(1) : row);
    }

    @Override
    public void checkpoint(JoinProgress progress) {
      if (!started) {
        startIfPossible();
      }
      observer.accept(progress);
      printer.flush();
    }

    private void startIfPossible() {
      List<String> left = readers.columns(Side.LEFT);
      List<String> right = readers.columns(Side.RIGHT);
      if (left != null && right != null) {
        printer.start(columns(left, right));
        blanks = List.of(blank(left), blank(right));
        started = true;
      }
    }

    private JoinRow blank(List<String> columns) {
      var nulls = new Payload(printer.endOfCell());
      columns.forEach(column -> nulls.add(printer.spell(null, false)));
      return JoinRow.holding(nulls.bytes(), nulls.length());
    }
  }
}
