package dev.consort.project.sources.cells;

/** A cell that has no one exact value of its type. The message goes on from the cell's text. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String help;
  private final boolean needsOption;

  Misfit(String reason, String help) {
    this(reason, help, false);
  }

  private Misfit(String reason, String help, boolean needsOption) {
    super(reason, null, false, false);
    this.help = help;
    this.needsOption = needsOption;
  }

  /** A misfit whose help names an option that would read the cell. */
  static Misfit needingOption(String reason, String help) {
    return new Misfit(reason, help, true);
  }

  /** A short word may stand for a missing value, and then that is the likelier fix. */
  Misfit unlessMissing(String text) {
    return text.length() <= 12 && text.chars().noneMatch(Character::isDigit)
        ? needingOption(
            String.valueOf(getMessage()),
            "if it means that there is no value, set the option `null` to \"%s\", or list it in `nulls`"
                .formatted(text))
        : this;
  }

  public boolean needsOption() {
    return needsOption;
  }

  /** The fix, or the empty text. */
  public String help() {
    return help;
  }
}
