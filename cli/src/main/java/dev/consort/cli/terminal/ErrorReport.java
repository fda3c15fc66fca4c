package dev.consort.cli.terminal;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.formats.Format;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.Printable;
import dev.consort.formats.TextFile;
import dev.consort.project.folder.InputErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Prints errors on standard error.
 *
 * <pre>
 * error: unknown relation `edg`
 *  --> genes.dl:4:19
 *   |
 * 4 | ancestor(T, P) :- edg(T, P).
 *   |                   ^^^
 * help: did you mean `edge`?
 * </pre>
 */
public final class ErrorReport {
  private static final int MOST_SHOWN = 100;

  private final Terminal terminal;
  private final Path folder;
  private final Map<String, String> texts = new HashMap<>();

  /** The files that errors name are looked for from {@code folder}. */
  public ErrorReport(Terminal terminal, Path folder) {
    this.terminal = terminal;
    this.folder = folder;
  }

  /** Gives the text of something that errors name but that is no file, such as an argument. */
  public void quote(String name, String text) {
    texts.put(name, text);
  }

  public void print(Throwable failure, boolean withStackTrace) {
    List<Problem> problems = problems(failure);
    for (Problem problem : problems.subList(0, Math.min(problems.size(), MOST_SHOWN))) {
      print(problem);
      terminal.err().print(problems.size() > 1 ? "\n" : "");
    }
    if (problems.size() > 1) {
      String shown = problems.size() > MOST_SHOWN ? ", the first " + MOST_SHOWN + " shown" : "";
      terminal.err().print(problems.size() + " errors" + shown + "\n");
    }
    if (withStackTrace) {
      var trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      trace.toString().lines().map(Printable::escapeLines).forEach(terminal.err()::println);
    }
    terminal.err().flush();
  }

  public void print(Problem problem) {
    var text = new StringBuilder();
    append(text, Colour.RED, "error", problem.message(), problem.place());
    for (Problem.Note note : problem.notes()) {
      append(text, Colour.BOLD, "note", note.message(), note.place());
    }
    if (!problem.help().isEmpty()) {
      append(text, Colour.BOLD, "help", problem.help(), Place.NOWHERE);
    }
    terminal.err().append(text).flush();
  }

  public static List<Problem> problems(Throwable failure) {
    if (failure instanceof ConsortException known) {
      return known.problems();
    } else if (failure instanceof FormatException fault) {
      return List.of(InputErrors.problem(fault, 1));
    } else if (failure instanceof OutputFailure) {
      return List.of(Problem.of(Category.INPUT, String.valueOf(failure.getMessage())));
    } else if (failure instanceof UncheckedIOException unchecked) {
      return List.of(Problem.of(Category.INPUT, "input or output failed: " + unchecked.getCause()));
    } else if (failure instanceof IOException) {
      return List.of(Problem.of(Category.INPUT, "input or output failed: " + failure));
    } else if (failure instanceof OutOfMemoryError) {
      return List.of(
          Problem.of(Category.LIMIT, "out of memory")
              .withHelp("give Java more, as in CONSORT_JAVA_OPTS=-Xmx4g"));
    }
    return List.of(
        Problem.of(Category.UNSUPPORTED, "internal error: " + failure)
            .withHelp("this is a fault in Consort; --debug shows where it happened"));
  }

  private void append(
      StringBuilder text, Colour colour, String label, String message, Place place) {
    boolean coloured = terminal.colours().err();
    text.append(colour.paint(label + ":", coloured))
        .append(' ')
        .append(message.lines().map(ErrorReport::safe).collect(Collectors.joining("\n  ")))
        .append('\n');
    if (!place.isKnown()) {
      return;
    }
    String number = Long.toString(place.line());
    String margin = " ".repeat(number.length());
    text.append(margin + Colour.BLUE.paint("--> ", coloured) + safe(place.toString()) + "\n");
    Optional<String> line = sourceLine(place);
    if (line.isPresent()) {
      var excerpt = Excerpt.of(line.get(), place.column(), place.length());
      String bar = Colour.BLUE.paint(" |", coloured);
      text.append(margin + bar + "\n" + number + bar + " " + excerpt.line() + "\n");
      if (!excerpt.underline().isEmpty()) {
        text.append(margin + bar + " " + colour.paint(excerpt.underline(), coloured) + "\n");
      }
    }
  }

  private static String safe(String text) {
    return Printable.escape(Excerpt.withoutPasswords(text));
  }

  private Optional<String> sourceLine(Place place) {
    String text = texts.get(place.file());
    if (text != null && place.line() > 0) {
      return text.lines().skip(place.line() - 1).findFirst();
    }
    Format format = Format.ofFile(place.file()).orElse(Format.CSV);
    if (place.line() <= 0 || !format.hasLines()) {
      return Optional.empty();
    }
    try {
      Path path = folder.resolve(place.file());
      return Files.isRegularFile(path)
          ? TextFile.line(Input.file(path), place.line())
          : Optional.empty();
    } catch (FormatException | InvalidPathException unreadable) {
      return Optional.empty();
    }
  }
}
