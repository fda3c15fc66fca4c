package dev.consort.algebra.values;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The time zones that every engine knows by the same names. */
public final class Zones {
  /** PostgreSQL reads these as fixed offsets, whatever the season. */
  private static final Map<String, Integer> ABBREVIATED_HOURS =
      Map.ofEntries(
          Map.entry("utc", 0),
          Map.entry("gmt", 0),
          Map.entry("bst", 1),
          Map.entry("cet", 1),
          Map.entry("cest", 2),
          Map.entry("eet", 2),
          Map.entry("eest", 3),
          Map.entry("jst", 9),
          Map.entry("edt", -4),
          Map.entry("est", -5),
          Map.entry("cdt", -5),
          Map.entry("cst", -6),
          Map.entry("mdt", -6),
          Map.entry("mst", -7),
          Map.entry("pdt", -7),
          Map.entry("pst", -8));

  /** Matches the form of a zone's name, in lower case. */
  public static final String SYNTAX =
      "[a-z]+/[-+a-z0-9_/]+|" + String.join("|", new TreeSet<>(ABBREVIATED_HOURS.keySet()));

  /** Loaded only if a zone other than UTC is named. */
  private static final class Regions {
    static final Map<String, String> BY_LOWER_CASE =
        ZoneId.getAvailableZoneIds().stream()
            .filter(name -> name.contains("/") && !name.startsWith("SystemV/"))
            .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));
  }

  private Zones() {}

  /** The usual spelling of a zone's name, which may be in any case. */
  public static Optional<String> spelled(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return ABBREVIATED_HOURS.containsKey(lower)
        ? Optional.of(name.toUpperCase(Locale.ROOT))
        : Optional.ofNullable(Regions.BY_LOWER_CASE.get(lower));
  }

  /** The zone of a name, or a failure. */
  public static ZoneId named(String name) {
    Integer hours = ABBREVIATED_HOURS.get(name.toLowerCase(Locale.ROOT));
    return hours != null
        ? ZoneOffset.ofHours(hours)
        : ZoneId.of(spelled(name).orElseThrow(ValueFailure.UNKNOWN_ZONE::exception));
  }

  /** As in PostgreSQL, a time that clocks show twice is the later one. */
  public static Instant instant(LocalDateTime local, ZoneId zone) {
    return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }
}
