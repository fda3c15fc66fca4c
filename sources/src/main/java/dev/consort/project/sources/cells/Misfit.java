package dev.consort.project.sources.cells;

/** A cell that has no one exact value of its type. The message goes on from the cell's text. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String help;

  Misfit(String reason, String help) {
    super(reason, null, false, false);
    this.help = help;
  }

  /** The fix, or the empty text. */
  public String help() {
    return help;
  }
}
