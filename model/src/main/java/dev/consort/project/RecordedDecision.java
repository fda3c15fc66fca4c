package dev.consort.project;

import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Attribution;

/**
 * An acceptance or a rejection that is part of the program.
 *
 * @param row as {@code forget} takes it
 * @param pattern the same by column, with the place where it is written. A peer's has no place
 * @param attribution a peer's has none, since attributions are not published
 */
public record RecordedDecision(
    Decision.Verdict verdict, String row, RowPattern pattern, Attribution attribution) {
  /** The file that commands write decisions to. */
  public static final String FILE = "curation.dl";

  public Place place() {
    return pattern.place();
  }

  /** Whether a command can withdraw it. Other files are their authors' to edit. */
  public boolean isWithdrawable() {
    return place().file().equals(FILE);
  }

  /** The decision that records this one anew, with its author, time and reason. */
  public Decision again() {
    return new Decision(verdict, row, attribution);
  }

  /** As in {@code accepted by ada at 2026-01-31T09:30:00Z because "see plate 4"}. */
  public String story() {
    return (verdict == Decision.Verdict.ACCEPT ? "accepted" : "rejected")
        + (attribution.author().isEmpty() ? "" : " by " + attribution.author())
        + (attribution.time().isEmpty() ? "" : " at " + attribution.time())
        + (attribution.reason().isEmpty()
            ? ""
            : " because " + ExpressionText.literal(attribution.reason()));
  }
}
