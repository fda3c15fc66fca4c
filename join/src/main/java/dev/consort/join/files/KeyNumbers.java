package dev.consort.join.files;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** How one input spells the numbers of a band join's key. Only that input's thread calls it. */
public interface KeyNumbers {
  String HELP = "keys are compared as numbers here; write them as in -12.5 or 1e3";

  /** Numbers as Java writes them, perhaps with spaces around. */
  KeyNumbers PLAIN = (cell, isLiteral) -> cell.strip();

  /**
   * The cell as {@link BigDecimal} reads it, or null if it holds no value.
   *
   * @param isLiteral whether the file itself says that the cell is not text
   */
  @Nullable String respell(String cell, boolean isLiteral) throws Unreadable;

  /** A cell that is no number, or could be either of two. */
  final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;

    final String help;

    /** The reason goes on from the cell's text, as in "is ambiguous". */
    public Unreadable(String reason, String help) {
      super(reason);
      this.help = help;
    }
  }
}
