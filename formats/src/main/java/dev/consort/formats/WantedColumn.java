package dev.consort.formats;

import org.jspecify.annotations.Nullable;

/**
 * A column to find in a file.
 *
 * @param at the file's own spelling, where the user gave it outright. No other is taken.
 */
public record WantedColumn(String name, @Nullable String at) {
  public static WantedColumn named(String name) {
    return new WantedColumn(name, null);
  }

  /** The text to look for in the header. */
  public String heading() {
    return at == null ? name : at;
  }
}
