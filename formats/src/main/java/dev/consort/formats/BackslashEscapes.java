package dev.consort.formats;

import org.jspecify.annotations.Nullable;

/** The escapes of PostgreSQL's {@code COPY} and MySQL's {@code INTO OUTFILE}. */
final class BackslashEscapes {
  private static final String LETTERS = "tnrbfvZ0";
  private static final String MEANINGS = "\t\n\r\b\f\013\032\0";

  private BackslashEscapes() {}

  /** The text of a cell. {@code quote} is the character around it, or negative if there is none. */
  static @Nullable String undo(String cell, int quote) {
    if (cell.equals("\\N")) {
      return null;
    }
    var text = new StringBuilder(cell.length());
    for (int i = 0; i < cell.length(); i++) {
      char character = cell.charAt(i);
      if (character == '\\' && i + 1 < cell.length()) {
        int letter = LETTERS.indexOf(cell.charAt(++i));
        character = letter < 0 ? cell.charAt(i) : MEANINGS.charAt(letter);
      } else if (character == quote) {
        // It is the first of a doubled pair.
        i++;
      }
      text.append(character);
    }
    return text.toString();
  }
}
