package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How fresh a project's rows are.
 *
 * @param sources those that are read from files, URLs or tables
 * @param stalled the sources and results that keep older rows, because of a fault
 * @param fileFailure why a server that watches the folder cannot sync what was saved, or nothing
 */
public record Status(
    long version, List<Source> sources, List<Stalled> stalled, List<Problem> fileFailure) {
  /**
   * One source that has a {@code from}.
   *
   * @param kind {@code file}, {@code url} or {@code table}
   * @param lastRead when its stored rows were last known to be complete, if that is known
   * @param comparedInFull why its last read could not use the captured changes, or the empty text
   * @param heldWalBytes the log that its database keeps for it, if it is replicated
   * @param notes what else its last read found
   */
  public record Source(
      String name,
      String kind,
      boolean isStalled,
      @Nullable Instant lastRead,
      String comparedInFull,
      @Nullable Long heldWalBytes,
      List<String> notes) {
    /** How much of its recent past the stored rows may lack. */
    public Optional<Duration> lag(Instant now) {
      return Optional.ofNullable(lastRead)
          .map(read -> read.isAfter(now) ? Duration.ZERO : Duration.between(read, now));
    }
  }

  /**
   * A source that cannot be read, or a result that cannot be brought up to date.
   *
   * @param version the one whose rows it keeps
   * @param waitsFor the failing result that it is computed from, or the empty text if the fault is
   *     its own
   */
  public record Stalled(
      String name, long version, Instant since, String waitsFor, List<Problem> cause) {
    /** The cause in one line. */
    public String reason() {
      return waitsFor.isEmpty() ? cause.get(0).message() : "it waits for `" + waitsFor + "`";
    }
  }

  public boolean isOk() {
    return stalled.isEmpty() && fileFailure.isEmpty();
  }
}
