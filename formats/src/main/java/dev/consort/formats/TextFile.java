package dev.consort.formats;

import java.util.Optional;

/** Reads a file as plain text, decoded as records are and with every line ended by LF. */
public final class TextFile {
  private TextFile() {}

  /** The whole text. More than {@code limit} characters are an error. */
  public static String read(Input input, int limit) {
    var text = new StringBuilder();
    try (var lines = new Lines(DecodedText.open(input, null))) {
      while (lines.next()) {
        if (text.length() + lines.length() > limit) {
          throw new FormatException(
              "the file is longer than the limit of " + limit + " characters", input.name(), null);
        }
        text.append(lines.text(), lines.start(), lines.length()).append('\n');
      }
    }
    return text.toString();
  }

  /** One line, counting from 1, if the file has that many. */
  public static Optional<String> line(Input input, long number) {
    try (var lines = new Lines(DecodedText.open(input, null))) {
      while (lines.next()) {
        if (lines.line() == number) {
          return Optional.of(lines.slice(0, lines.length()));
        }
      }
    }
    return Optional.empty();
  }
}
