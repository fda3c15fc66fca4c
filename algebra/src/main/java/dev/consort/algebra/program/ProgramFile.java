package dev.consort.algebra.program;

import java.util.Locale;

/**
 * The text of a {@code .dl} or {@code .sql} file.
 *
 * @param path relative to the project, with forward slashes
 */
public record ProgramFile(String path, String text) {
  public boolean isSql() {
    return path.toLowerCase(Locale.ROOT).endsWith(".sql");
  }
}
