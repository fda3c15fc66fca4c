package dev.consort.engine.postgres;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The catalog table. What every transaction needs is read as it begins, and all that it changes is
 * written as it commits.
 */
final class Entries {
  /** The prefix of the engine's own keys. */
  static final String OWN = "engine/";

  /**
   * Holds the last number that {@link #nextSerial} gave. Public views read it, so it only grows.
   */
  static final String SERIAL = OWN + "serial";

  private static final String STATE = "state/";

  /** To read a longer entry in vain would cost more than a round trip. */
  private static final int LONGEST_USUAL = 4_000;

  private final Session session;
  private final String table;
  private final boolean exists;
  private final TreeMap<String, String> known = new TreeMap<>();
  private final TreeMap<String, String> changed = new TreeMap<>();

  /** The other keys that {@link #known} answers for. */
  private final Set<String> fetched = new HashSet<>();

  private final Set<String> asked;

  private Entries(Session session, String table, boolean exists, Set<String> asked) {
    this.asked = asked;
    this.session = session;
    this.table = table;
    this.exists = exists;
  }

  static Entries none(Session session, String table) {
    return new Entries(session, table, false, Set.of());
  }

  /**
   * Reads what every transaction needs, and some more.
   *
   * @param usual the keys that the connection's last such transaction asked for one by one, and
   *     that this one is likely to. It is refilled for the next
   */
  static Entries read(Session session, String table, Set<String> usual) {
    var entries = new Entries(session, table, true, usual);
    String listed = "key = ANY (" + HeldRows.array(usual, "TEXT") + ")";
    entries.known.putAll(
        entries.select(String.join(" OR ", starting(OWN), starting(STATE), listed)));
    entries.fetched.addAll(usual);
    usual.clear();

    return entries;
  }

  boolean exists() {
    return exists;
  }

  Optional<String> get(String key) {
    if (!isKnown(key)) {
      if (fetched.add(key)) {
        known.putAll(select("key = " + Session.parameter(key)));
      }
      if (known.getOrDefault(key, "").length() <= LONGEST_USUAL) {
        asked.add(key);
      }
    }
    return Optional.ofNullable(changed.getOrDefault(key, known.get(key)))
        .filter(value -> !value.isEmpty());
  }

  SortedMap<String, String> startingWith(String prefix) {
    SortedMap<String, String> entries =
        isKnown(prefix) ? new TreeMap<>(within(known, prefix)) : select(starting(prefix));
    entries.putAll(within(changed, prefix));
    entries.values().removeIf(String::isEmpty);
    return entries;
  }

  /** Sets an entry. The empty text removes it. */
  void put(String key, String value) {
    if (key.startsWith(OWN) && value.equals(known.getOrDefault(key, ""))) {
      changed.remove(key);
    } else {
      changed.put(key, value);
    }
  }

  /** Whether this transaction has set an entry. */
  boolean hasChanged(String key) {
    return changed.containsKey(key);
  }

  /** A number that no object of this schema has had in its name. */
  long nextSerial() {
    long next = Long.parseLong(get(SERIAL).orElse("0")) + 1;
    put(SERIAL, String.valueOf(next));
    return next;
  }

  void write() {
    List<String> removed =
        changed.keySet().stream().filter(key -> "".equals(changed.get(key))).toList();
    if (!removed.isEmpty()) {
      session.enqueue(
          "DELETE FROM " + table + " WHERE key = ANY (" + HeldRows.array(removed, "TEXT") + ")");
      removed.forEach(changed::remove);
    }
    if (!changed.isEmpty()) {
      session.enqueue(
          "INSERT INTO "
              + table
              + " SELECT * FROM unnest("
              + HeldRows.array(changed.keySet(), "TEXT")
              + ", "
              + HeldRows.array(changed.values(), "TEXT")
              + ") ON CONFLICT (key) DO UPDATE SET value = excluded.value");
    }
  }

  private boolean isKnown(String prefix) {
    return !exists || prefix.startsWith(OWN) || prefix.startsWith(STATE);
  }

  private SortedMap<String, String> select(String condition) {
    SortedMap<String, String> entries = new TreeMap<>();
    session
        .texts("SELECT key, value FROM " + table + " WHERE " + condition)
        .forEach(row -> entries.put(String.valueOf(row[0]), String.valueOf(row[1])));
    return entries;
  }

  private static String starting(String prefix) {
    return "key BETWEEN "
        + Session.parameter(prefix)
        + " AND "
        + Session.parameter(prefix + Character.toString(Character.MAX_CODE_POINT));
  }

  private static SortedMap<String, String> within(
      SortedMap<String, String> entries, String prefix) {
    return entries.subMap(prefix, prefix + Character.MAX_VALUE);
  }
}
