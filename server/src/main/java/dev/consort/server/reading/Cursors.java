package dev.consort.server.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.browsing.Position;
import dev.consort.server.http.Refusal;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Positions as texts that fit in an address. Most spell their row out, and so outlive the server.
 * One whose row is too long for that is held here for a while, under its digest.
 */
final class Cursors {
  private static final int LONGEST = 2000;
  private static final int MOST_HELD_CHARACTERS = 16 << 20;
  private static final String HELD = "~";

  private final Map<String, String> held = new LinkedHashMap<>();
  private long heldCharacters;

  String write(Position position) {
    byte[] row = position.row().getBytes(UTF_8);
    return position.copies()
        + "."
        + (row.length > LONGEST
            ? hold(position.row())
            : Base64.getUrlEncoder().withoutPadding().encodeToString(row));
  }

  Position read(String cursor) {
    try {
      String row = cursor.substring(cursor.indexOf('.') + 1);
      return new Position(
          row.startsWith(HELD)
              ? recall(row)
              : new String(Base64.getUrlDecoder().decode(row), UTF_8),
          Long.parseUnsignedLong(cursor, 0, cursor.indexOf('.'), 10));
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      throw Refusal.badRequest("`after` must be the `Consort-Next` header of an earlier page");
    }
  }

  private synchronized String hold(String row) {
    String key = HELD + Digests.of(row);
    heldCharacters += held.remove(key) == null ? row.length() : 0;
    for (Iterator<String> oldest = held.values().iterator();
        heldCharacters > MOST_HELD_CHARACTERS && oldest.hasNext();
        oldest.remove()) {
      heldCharacters -= oldest.next().length();
    }
    held.put(key, row);
    return key;
  }

  private synchronized String recall(String key) {
    String row = held.get(key);
    if (row == null) {
      throw new Refusal(
          410,
          Problem.of(Problem.Category.INPUT, "the position in `after` is too old")
              .withHelp("start again from the first page"));
    }
    return row;
  }
}
