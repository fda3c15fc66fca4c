package dev.consort.project.sources.cells;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the time of day that follows a date. One with an offset is moved to UTC. */
final class Times {
  private static final Pattern TIME =
      Pattern.compile(
          "(?:T|,?\\h+(?:at )?)(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + "(?:\\h*(?<half>[ap])\\.?m\\.?)?"
              + "\\h*(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?",
          Pattern.CASE_INSENSITIVE);

  private Times() {}

  /** The date at the time that a text spells, at midnight for the empty text, and else null. */
  static @Nullable LocalDateTime on(LocalDate date, String text) {
    if (text.isEmpty()) {
      return date.atStartOfDay();
    }
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return null;
    }
    int hour = Integer.parseInt(time.group("hour"));
    if (time.group("half") != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (time.group("half").equalsIgnoreCase("p") ? 12 : 0);
    }
    String second = time.group("second");
    String fraction = time.group("fraction");
    LocalDateTime local =
        date.atTime(
            hour,
            Integer.parseInt(time.group("minute")),
            second == null ? 0 : Integer.parseInt(second),
            fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9)));
    return time.group("offset") == null ? local : inUtc(local, ZoneOffset.of(time.group("offset")));
  }

  static LocalDateTime inUtc(LocalDateTime local, ZoneId zone) {
    return local.atZone(zone).withZoneSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }
}
