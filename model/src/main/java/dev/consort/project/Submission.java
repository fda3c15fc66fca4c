package dev.consort.project;

import dev.consort.formats.Input;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One caller's changes to kept sources, for a {@link GroupCommit}.
 *
 * @param lines in the form of {@code consort apply}. They may be opened more than once
 * @param bytes their size
 * @param key makes it safe to submit them again
 * @param outcome is completed once they are durable, or refused
 */
public record Submission(
    Input lines, long bytes, @Nullable Key key, CompletableFuture<Outcome> outcome) {
  /**
   * The caller's name for a submission.
   *
   * @param content tells these changes from any others, as a digest does
   */
  public record Key(String name, String content) {}

  /** How a submission stands to an earlier one with its key. */
  public enum Kind {
    /** There was none, and it has been applied. */
    APPLIED,
    /** It has the same content, and was not applied again. */
    REPEATED,
    /** It has other content, and was not applied. */
    KEY_REUSED
  }

  /** What came of it, with the report of the version that holds it or the earlier one. */
  public record Outcome(Kind kind, Report report) {}
}
