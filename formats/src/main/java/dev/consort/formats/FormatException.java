package dev.consort.formats;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Input that cannot be read, with the place of the fault and, where one is known, the fix. */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a caller may need to tell apart, since not every command has the options of a source. */
  public enum Kind {
    OTHER,
    EMPTY,
    NO_SUCH_COLUMN,
    /** The bytes are not text in the encoding that was used. */
    NOT_TEXT,
    /** The help names an option that would read the file. */
    NEEDS_OPTION
  }

  private final String problem;
  private final String file;
  private final long line;
  private final int column;
  private final @Nullable String help;
  private Kind kind = Kind.OTHER;

  /** Lines and columns count from 1; 0 means that the fault has none. */
  public FormatException(
      String problem, String file, long line, int column, @Nullable String help) {
    this.problem = Printable.escape(problem);
    this.file = file;
    this.line = line;
    this.column = column;
    this.help = help == null ? null : Printable.escape(help);
  }

  /** A fault of the file as a whole. */
  public FormatException(String problem, String file, @Nullable String help) {
    this(problem, file, 0, 0, help);
  }

  /** Puts a failure to open or read a file into words. */
  public static FormatException unreadable(String file, long line, IOException cause) {
    String reason;
    if (cause instanceof NoSuchFileException) {
      reason = "no such file";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof EOFException) {
      reason = "the data is cut short";
    } else if (cause instanceof UnknownHostException) {
      reason = "unknown host";
    } else {
      reason = Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
    var failure = new FormatException("cannot read " + file + ": " + reason, file, line, 0, null);
    failure.initCause(cause);
    return failure;
  }

  /** Sets the kind, as the exception is made. */
  public FormatException as(Kind chosen) {
    kind = chosen;
    return this;
  }

  public Kind kind() {
    return kind;
  }

  /** What is wrong, in lower case, without the place or the help. */
  public String problem() {
    return problem;
  }

  public String file() {
    return file;
  }

  public long line() {
    return line;
  }

  public int column() {
    return column;
  }

  public @Nullable String help() {
    return help;
  }

  /** The place as {@code file:line:column}, as far as it is known. */
  public String place() {
    return Printable.escape(file) + (line > 0 ? ":" + line : "") + (column > 0 ? ":" + column : "");
  }

  /** Everything at once: the problem, the place and the help, a line each. */
  @Override
  public String getMessage() {
    return problem + "\n  --> " + place() + (help == null ? "" : "\nhelp: " + help);
  }
}
