package dev.consort.formats.xlsx;

import java.io.IOException;

/** A place such as {@code B3}. Rows count from 1, as a sheet shows them, and columns from 0. */
record Address(int row, int column) {
  static final int MAX_COLUMNS = 16_384;

  static Address parse(String text) throws IOException {
    int letters = 0;
    int column = 0;
    while (letters < text.length() && column <= MAX_COLUMNS && isLetter(text.charAt(letters))) {
      column = column * 26 + (text.charAt(letters++) - 'A' + 1);
    }
    if (column == 0 || column > MAX_COLUMNS) {
      throw new IOException("a cell has no valid address");
    }
    return new Address(Integer.parseInt(text, letters, text.length(), 10), column - 1);
  }

  private static boolean isLetter(char character) {
    return character >= 'A' && character <= 'Z';
  }
}
