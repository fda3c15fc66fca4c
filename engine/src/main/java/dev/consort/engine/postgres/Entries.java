package dev.consort.engine.postgres;

import java.util.List;
import java.util.Optional;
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

  private final Session session;
  private final String table;
  private final boolean exists;
  private final TreeMap<String, String> known = new TreeMap<>();
  private final TreeMap<String, String> changed = new TreeMap<>();

  private Entries(Session session, String table, boolean exists) {
    this.session = session;
    this.table = table;
    this.exists = exists;
  }

  static Entries none(Session session, String table) {
    return new Entries(session, table, false);
  }

  static Entries read(Session session, String table) {
    var entries = new Entries(session, table, true);
    entries.known.putAll(entries.select(starting(OWN) + " OR " + starting(STATE)));
    return entries;
  }

  boolean exists() {
    return exists;
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(startingWith(key).get(key));
  }

  SortedMap<String, String> startingWith(String prefix) {
    boolean isKnown = !exists || prefix.startsWith(OWN) || prefix.startsWith(STATE);
    SortedMap<String, String> entries =
        isKnown ? new TreeMap<>(within(known, prefix)) : select(starting(prefix));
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
