package dev.consort.formats.xlsx;

/** What a cell holds, spelt as text. An empty cell is null rather than one of these. */
public record Cell(Kind kind, String text) {
  /** How far the text can be trusted. */
  public enum Kind {
    /** Text as it was typed, or a date or time in ISO form. */
    TEXT,
    /** A number or a truth value, in JSON's spelling. */
    LITERAL,
    /** What a spreadsheet shows in place of a value, such as {@code #DIV/0!}. */
    ERROR,
    /** A formula that no spreadsheet has calculated yet. */
    UNCALCULATED
  }

  static Cell text(String text) {
    return new Cell(Kind.TEXT, text);
  }

  public boolean isBlank() {
    return kind == Kind.TEXT && text.isBlank();
  }
}
