package dev.consort.project.folder;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How much history is kept, apart from tagged versions.
 *
 * @param age a version is kept for this long after the next one was made
 * @param bytes the most that the changes may take. At 0 none are kept
 */
public record HistoryLimits(Duration age, long bytes) {
  public static final HistoryLimits DEFAULT = new HistoryLimits(Duration.ofDays(365), 256_000_000);
  public static final HistoryLimits NONE = new HistoryLimits(Duration.ZERO, 0);

  private static final Pattern AGE =
      Pattern.compile("(\\d{1,6}) *(second|minute|hour|day|week|year)s?");

  /** Reads an age such as {@code 90 days}. A year has 365 days. */
  static Optional<Duration> parseAge(String text) {
    Matcher age = AGE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!age.matches()) {
      return Optional.empty();
    }
    Duration unit =
        switch (age.group(2)) {
          case "second" -> Duration.ofSeconds(1);
          case "minute" -> Duration.ofMinutes(1);
          case "hour" -> Duration.ofHours(1);
          case "day" -> Duration.ofDays(1);
          case "week" -> Duration.ofDays(7);
          default -> Duration.ofDays(365);
        };
    return Optional.of(unit.multipliedBy(Long.parseLong(age.group(1))));
  }
}
