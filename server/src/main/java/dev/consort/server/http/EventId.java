package dev.consort.server.http;

import dev.consort.formats.Printable;
import dev.consort.project.Snapshot;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a stream of events, such as {@code 3-9f2c41d07a5be610}. Numbers are given out again
 * once their store is rebuilt or restored from a backup, so each comes with a random mark.
 *
 * @param mark 0, and not spelt, before the first event and for those of a store that kept no marks
 */
public record EventId(long number, long mark) {
  public static final EventId START = new EventId(0, 0);

  private static final Pattern FORM = Pattern.compile("(\\d{1,18})(?:-(\\p{XDigit}{16}))?");

  /** The version that a snapshot holds. */
  public static EventId of(Snapshot snapshot) {
    return new EventId(snapshot.version(), snapshot.mark());
  }

  /** Reads what a client sent back. */
  public static EventId parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw Refusal.badRequest(
          "the position must be an id that the server gave, not " + Printable.excerpt(text));
    }
    long mark = parts.group(2) == null ? 0 : HexFormat.fromHexDigitsToLong(parts.group(2));
    return new EventId(Long.parseLong(parts.group(1)), mark);
  }

  @Override
  public String toString() {
    return number + (mark == 0 ? "" : "-" + HexFormat.of().toHexDigits(mark));
  }
}
