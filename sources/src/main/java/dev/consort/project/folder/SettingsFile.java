package dev.consort.project.folder;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.values.Zones;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads {@code consort.toml}. No other class names the TOML library, so it loads only here. */
final class SettingsFile {
  private static final List<String> KEYS =
      List.of(
          "name",
          "database",
          "schema",
          "exchange",
          "exchange_readers",
          "provenance",
          "exclude",
          "cache_size",
          "history",
          "webhook_hosts",
          "time_zone",
          "collation");
  private static final String HOST = "([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?";

  private final TomlParseResult toml;
  private final List<Problem> problems = new ArrayList<>();

  private SettingsFile(TomlParseResult toml) {
    this.toml = toml;
  }

  static Settings parse(String text) {
    TomlParseResult toml = Toml.parse(text);
    if (toml.hasErrors()) {
      throw new ConsortException(
          toml.errors().stream()
              .map(
                  error ->
                      Problem.of(Category.SETTINGS, "invalid TOML: " + error.getMessage())
                          .at(place(error.position(), 1)))
              .toList());
    }
    return new SettingsFile(toml).settings();
  }

  private Settings settings() {
    for (String key : toml.keySet()) {
      if (!KEYS.contains(key)) {
        String help = Spelling.didYouMean(key, KEYS, "the settings are " + String.join(", ", KEYS));
        problems.add(problem(key, "unknown setting `" + key + "`").withHelp(help));
      }
    }
    String provenance = text("provenance", "on-demand");
    if (!provenance.equals("stored") && !provenance.equals("on-demand")) {
      problems.add(problem("provenance", "`provenance` must be \"on-demand\" or \"stored\""));
    }
    var settings =
        new Settings(
            name(),
            text("database", Settings.DEFAULT.database()),
            text("schema", Settings.DEFAULT.schema()),
            exclude(),
            provenance.equals("stored"),
            cacheSize(),
            text("exchange", ""),
            webhookHosts(),
            exchangeReaders(),
            history(),
            new TypeOptions(timeZone(), ordersByCodePoint()));
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    return settings;
  }

  private String name() {
    String name = text("name", Settings.DEFAULT.name());
    if (!name.matches("[\\p{L}_][\\p{L}\\p{N}_]*")) {
      problems.add(
          problem("name", "`name` must be an identifier, since rules refer to it")
              .withHelp("use letters, digits and `_`, and do not start with a digit"));
    }
    return name;
  }

  private String timeZone() {
    Optional<String> zone =
        Zones.spelled(text("time_zone", Type.UTC))
            .filter(name -> name.equals(Type.UTC) || name.contains("/"));
    if (zone.isEmpty()) {
      problems.add(
          problem("time_zone", "`time_zone` must be UTC or the name of a region")
              .withHelp("write it as `time_zone = \"Europe/Berlin\"`"));
    }
    return zone.orElse(Type.UTC).replace("Etc/UTC", Type.UTC);
  }

  private boolean ordersByCodePoint() {
    String collation = text("collation", "");
    if (!collation.isEmpty() && !collation.equals("C")) {
      problems.add(problem("collation", "`collation` can only be \"C\", the order of code points"));
    }
    return !collation.isEmpty();
  }

  private List<String> exclude() {
    List<String> globs = new ArrayList<>();
    for (Object item : items("exclude")) {
      if (!(item instanceof String glob)) {
        problems.add(
            problem("exclude", "`exclude` must be a list of globs")
                .withHelp("write it as `exclude = [\"migrations/**\"]`"));
        continue;
      }
      Glob.fault(glob).ifPresent(fault -> problems.add(problem("exclude", fault)));
      globs.add(glob);
    }
    return List.copyOf(globs);
  }

  private List<String> webhookHosts() {
    List<String> hosts = new ArrayList<>();
    for (Object item : items("webhook_hosts")) {
      if (item instanceof String host && host.matches(HOST)) {
        hosts.add(host);
      } else {
        problems.add(
            problem("webhook_hosts", "`webhook_hosts` must list hosts, with no scheme, path or `*`")
                .withHelp("write it as `webhook_hosts = [\"example.org\", \"localhost:9000\"]`"));
      }
    }
    return List.copyOf(hosts);
  }

  private List<String> exchangeReaders() {
    List<String> roles = new ArrayList<>();
    for (Object item : items("exchange_readers")) {
      if (item instanceof String role && !role.isBlank()) {
        roles.add(role);
      } else {
        problems.add(
            problem("exchange_readers", "`exchange_readers` must list PostgreSQL roles")
                .withHelp("write it as `exchange_readers = [\"bob\", \"carol\"]`"));
      }
    }
    return List.copyOf(roles);
  }

  /** The items of a list, for which a single value may stand. */
  private List<Object> items(String key) {
    Object value = toml.get(key);
    if (value == null) {
      return List.of();
    }
    return value instanceof TomlArray array ? array.toList() : List.of(value);
  }

  private long cacheSize() {
    Object value = toml.get("cache_size");
    OptionalLong bytes = value == null ? OptionalLong.empty() : ByteSize.parse(value.toString());
    if (value != null && bytes.isEmpty()) {
      problems.add(
          problem("cache_size", "`cache_size` must be a number of bytes, or a size with a unit")
              .withHelp("write it as `cache_size = \"500MB\"`, or as 0 to keep nothing"));
    }
    return bytes.orElse(Settings.DEFAULT.cacheSize());
  }

  private HistoryLimits history() {
    Object value = toml.get("history");
    if (value == null || value instanceof Boolean) {
      return Boolean.FALSE.equals(value) ? HistoryLimits.NONE : HistoryLimits.DEFAULT;
    }
    if (value instanceof TomlTable table && Set.of("age", "size").containsAll(table.keySet())) {
      Object age = table.get("age");
      Object size = table.get("size");
      Optional<Duration> duration =
          age == null
              ? Optional.of(HistoryLimits.DEFAULT.age())
              : HistoryLimits.parseAge(age.toString());
      OptionalLong bytes =
          size == null
              ? OptionalLong.of(HistoryLimits.DEFAULT.bytes())
              : ByteSize.parse(size.toString());
      if (duration.isPresent() && bytes.isPresent()) {
        return new HistoryLimits(duration.get(), bytes.getAsLong());
      }
    }
    problems.add(
        problem("history", "`history` must be `false`, or a table of an `age` and a `size`")
            .withHelp("write it as `history = { age = \"90 days\", size = \"500MB\" }`"));
    return HistoryLimits.DEFAULT;
  }

  private String text(String key, String fallback) {
    Object value = toml.get(key);
    if (value instanceof String text && !text.isBlank()) {
      return text;
    }
    if (value != null) {
      problems.add(problem(key, "`" + key + "` must be a text in quotes, and not empty"));
    }
    return fallback;
  }

  private Problem problem(String key, String message) {
    return Problem.of(Category.SETTINGS, message).at(place(key));
  }

  private Place place(String key) {
    return place(toml.inputPositionOf(List.of(key)), key.codePointCount(0, key.length()));
  }

  private static Place place(@Nullable TomlPosition position, int length) {
    return position == null
        ? Place.of(Settings.FILE)
        : new Place(Settings.FILE, position.line(), position.column(), length);
  }
}
