package dev.consort.wire.session;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.protocol.ServerOutput;
import dev.consort.wire.statements.ClientStatement;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code SET} and {@code SHOW} know. A value that would not be honoured is refused. */
final class SessionSettings {
  static final String ISOLATION = "transaction_isolation";
  static final String READ_ONLY = "transaction_read_only";

  private static final String LEVELS = "serializable|repeatable read|read (un)?committed";
  private static final String FLAG = "on|off|true|false";
  private static final String ANY = "(?s).*";
  private static final String TIME = "(\\d{1,9}) ?(ms|s|min|h)?";
  private static final String ZONE = "TimeZone";

  /**
   * One setting.
   *
   * @param takes matches the values that it may be given, in lower case
   * @param isFixed whether it keeps its first value all the same, since those all mean as much
   */
  private record Definition(
      String name, String initial, String takes, boolean isFixed, boolean isReported) {}

  private static final List<Definition> DEFINITIONS =
      List.of(
          new Definition("application_name", "", ANY, false, true),
          new Definition("client_encoding", "UTF8", "'?(utf-?8|unicode|sql_ascii)'?", true, true),
          new Definition("DateStyle", "ISO, MDY", "iso(, *(mdy|dmy|ymd))?", true, true),
          new Definition("IntervalStyle", "postgres", "postgres", true, true),
          new Definition("standard_conforming_strings", "on", "on|true", true, true),
          new Definition("integer_datetimes", "on", "on", true, true),
          new Definition("is_superuser", "off", "off", true, true),
          new Definition("server_encoding", "UTF8", "utf8", true, true),
          new Definition("server_version", "15.0", "15\\.0", true, true),
          new Definition("server_version_num", "150000", "150000", true, false),
          new Definition("max_identifier_length", "63", "63", true, false),
          new Definition("max_index_keys", "32", "32", true, false),
          new Definition("bytea_output", "hex", "hex", true, false),
          new Definition("extra_float_digits", "1", "[123]", false, false),
          new Definition("client_min_messages", "notice", "\\w+", false, false),
          new Definition("search_path", "public", "(.*, *)?public(,.*)?", false, false),
          new Definition("statement_timeout", "0", TIME, false, false),
          new Definition("default_" + ISOLATION, "repeatable read", LEVELS, false, false),
          new Definition("default_" + READ_ONLY, "off", FLAG, false, true),
          new Definition(ISOLATION, "", LEVELS, false, false),
          new Definition(READ_ONLY, "", FLAG, false, false));

  private final ServerOutput output;
  private final Map<String, Definition> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> initial = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> local = new HashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private boolean hasNews = true;

  /** Drivers name their machine's zone unasked, so at the start any other is passed over. */
  SessionSettings(ServerOutput output, String zone, Map<String, String> startup) {
    this.output = output;
    DEFINITIONS.forEach(each -> known.put(each.name(), each));
    known.put(ZONE, new Definition(ZONE, zone, "(?i)" + Pattern.quote(zone), true, true));
    known.values().forEach(each -> values.put(each.name(), each.initial()));
    Map<String, String> asked = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    asked.putAll(startup);
    Pattern.compile("(?:-c ?|--)([\\w.]+)=(\\S*)")
        .matcher(startup.getOrDefault("options", ""))
        .results()
        .forEach(option -> asked.put(option.group(1), option.group(2)));
    Stream.of("user", "database", "options", ZONE).forEach(asked::remove);
    asked.forEach((name, value) -> set(name, value, false));
    initial.putAll(values);
  }

  String get(String name) {
    String exact = definition(name).name();
    String value = local.getOrDefault(exact, values.getOrDefault(exact, ""));
    return value.isEmpty() && isOfTransaction(exact) ? get("default_" + exact) : value;
  }

  boolean has(String name) {
    return known.containsKey(name);
  }

  Collection<String> names() {
    return known.keySet();
  }

  boolean isOn(String name) {
    return get(name).equalsIgnoreCase("on") || get(name).equalsIgnoreCase("true");
  }

  /** Zero for none. */
  Duration statementTimeout() {
    String written = get("statement_timeout");
    if (written.equals("0")) {
      return Duration.ZERO;
    }
    long amount = Long.parseLong(written.replaceAll("\\D", ""));
    return switch (written.replaceAll("[\\d ]", "").toLowerCase(Locale.ROOT)) {
      case "s" -> Duration.ofSeconds(amount);
      case "min" -> Duration.ofMinutes(amount);
      case "h" -> Duration.ofHours(amount);
      default -> Duration.ofMillis(amount);
    };
  }

  /** A local value lasts until the transaction ends. */
  void set(String name, String value, boolean isLocal) {
    Definition setting = definition(name);
    if (!value.toLowerCase(Locale.ROOT).matches(setting.takes())) {
      throw SqlState.BAD_SETTING
          .saying("`" + setting.name() + "` cannot be `" + value + "` here")
          .withHint("it is `" + get(name) + "`");
    } else if (!setting.isFixed()) {
      local.remove(setting.name());
      (isLocal || isOfTransaction(setting.name()) ? local : values).put(setting.name(), value);
      hasNews = true;
    }
  }

  void reset(String name) {
    for (String each : name.equals(ClientStatement.ALL) ? names() : List.of(name)) {
      String exact = definition(each).name();
      local.remove(exact);
      values.put(exact, initial.getOrDefault(exact, ""));
    }
    hasNews = true;
  }

  void endTransaction() {
    hasNews |= !local.isEmpty();
    local.clear();
  }

  /** Tells the client of those that it follows, if they have changed. */
  void report() {
    if (hasNews) {
      for (Definition each : known.values()) {
        String value = get(each.name());
        if (each.isReported() && !value.equals(reported.put(each.name(), value))) {
          output.setting(each.name(), value);
        }
      }
      hasNews = false;
    }
  }

  private static boolean isOfTransaction(String name) {
    return name.equals(ISOLATION) || name.equals(READ_ONLY);
  }

  private Definition definition(String name) {
    Definition setting = known.get(name);
    if (setting == null) {
      throw SqlState.UNKNOWN_OBJECT
          .saying("unknown setting `" + name + "`")
          .withHint("SHOW ALL lists the settings");
    }
    return setting;
  }
}
