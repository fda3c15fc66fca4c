package dev.consort.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.sources.ParquetWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A command's surroundings. Output is UTF-8 with LF whatever the locale. */
public final class Terminal implements AutoCloseable {
  /** A yes or no for each of standard output and standard error. */
  public record Streams(boolean out, boolean err) {
    public static final Streams NEITHER = new Streams(false, false);
  }

  private final InputStream in;
  private final OutputStream bytes;
  private final Writer out;
  private final PrintWriter err;
  private final Path directory;
  private final Map<String, String> environment;
  private final Streams screens;
  private @Nullable Caller caller;

  /** {@code screens} says which streams a person is watching, as opposed to a pipe or a file. */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Path directory,
      Map<String, String> environment,
      Streams screens) {
    this.in = in;
    this.bytes = OutputFailure.guard(out);
    this.out = new OutputStreamWriter(bytes, UTF_8);
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
    this.directory = directory;
    this.environment = environment;
    this.screens = screens;
  }

  /** This process's. Java cannot ask about each stream, so the Unix launcher does. */
  @SuppressWarnings("SystemConsoleNull")
  public static Terminal system() {
    // From Java 22 on, a process may have a console even in a pipe.
    String screens = System.getProperty("consort.screens");
    if (screens == null) {
      screens = Runtime.version().feature() < 22 && System.console() != null ? "out" : "";
    }
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        new Streams(screens.contains("out"), screens.contains("err")));
  }

  /** Marks these as another process's surroundings. */
  public Terminal calledBy(Caller process) {
    caller = process;
    return this;
  }

  public Optional<Caller> caller() {
    return Optional.ofNullable(caller);
  }

  public InputStream in() {
    return in;
  }

  /** For results. It is buffered, and a failure to write is an {@link OutputFailure}. */
  public Writer out() {
    return out;
  }

  /** For progress and errors. */
  public PrintWriter err() {
    return err;
  }

  public Path directory() {
    return directory;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public Streams screens() {
    return "dumb".equals(environment.get("TERM")) ? Streams.NEITHER : screens;
  }

  /** The screens, however little they can do. */
  public Streams realScreens() {
    return screens;
  }

  public Streams colours() {
    return environment.getOrDefault("NO_COLOR", "").isEmpty() ? screens() : Streams.NEITHER;
  }

  /** Starts printing rows as results. */
  public RowWriter rows(OutputFormat format, List<String> columns) {
    return rows(format, columns, List.of());
  }

  /** Likewise, where the types of the first columns are known. */
  public RowWriter rows(OutputFormat format, List<String> columns, List<Type> types) {
    return switch (format) {
      case TABLE, CSV, TSV, JSON -> format.open(out, columns, screens.out());
      case XLSX -> format.open(bytes(format), columns);
      case PARQUET -> new ParquetWriter(bytes(format), columns, types);
    };
  }

  /** Standard output, unbuffered, for results that are already in a format. */
  public OutputStream bytes(OutputFormat format) {
    if (!format.isText() && screens.out()) {
      String kind = format == OutputFormat.XLSX ? "a workbook" : "Parquet";
      throw Problem.of(Problem.Category.INPUT, kind + " cannot be shown on a terminal")
          .withHelp(
              "send it to a file, as in `> rows." + format.name().toLowerCase(Locale.ROOT) + "`")
          .exception();
    }
    return bytes();
  }

  /** Standard output, unbuffered. */
  public OutputStream bytes() {
    flush();
    return bytes;
  }

  /** Prints results and ends the line. Control characters are spelt out, as JSON spells them. */
  public void println(String text) {
    printlnPainted(Printable.escapeLines(text));
  }

  /** Prints a line with {@link Colour}s, in which the caller has escaped users' text. */
  public void printlnPainted(String line) {
    try {
      out.append(line).append('\n');
    } catch (IOException failure) {
      throw new OutputFailure(failure);
    }
  }

  /** Flushes, and leaves the streams open. */
  @Override
  public void close() {
    flush();
  }

  public void flush() {
    err.flush();
    try {
      out.flush();
    } catch (IOException failure) {
      throw new OutputFailure(failure);
    }
  }
}
