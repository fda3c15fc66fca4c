package dev.consort.engine.postgres;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection URL as libpq reads it. No message, and not {@link #toString}, has its password. */
public final class PostgresUrl {
  private static final Pattern SCHEME = Pattern.compile("(?i)postgres(ql)?://");
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:([^:/?]*)(?::([^/?]*))?@)?([^/?@]*)(?:/([^?@]*))?(?:\\?(.*))?");

  /**
   * A socket's folder, an IPv6 address with or without brackets, or a name; then perhaps a port.
   */
  private static final Pattern HOST =
      Pattern.compile(
          "(/.*?|\\[[0-9A-Fa-f:.]+\\]|[0-9A-Fa-f]*+:[0-9A-Fa-f]*+:[0-9A-Fa-f:.]*+|[\\w.-]*)(?::([0-9]{1,5})?)?");

  /** libpq's name for a setting, the variable that gives its default, and the driver's name. */
  private record Setting(String name, String variable, String property) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting("host", "PGHOST", ""),
          new Setting("port", "PGPORT", ""),
          new Setting("dbname", "PGDATABASE", ""),
          new Setting("user", "PGUSER", "user"),
          new Setting("password", "PGPASSWORD", "password"),
          new Setting("sslmode", "PGSSLMODE", "sslmode"),
          new Setting("sslrootcert", "PGSSLROOTCERT", "sslrootcert"),
          new Setting("sslcert", "PGSSLCERT", "sslcert"),
          new Setting("sslkey", "PGSSLKEY", "sslkey"),
          new Setting("sslpassword", "", "sslpassword"),
          new Setting("gssencmode", "PGGSSENCMODE", "gssEncMode"),
          new Setting("target_session_attrs", "PGTARGETSESSIONATTRS", ""),
          new Setting("channel_binding", "PGCHANNELBINDING", "channelBinding"),
          new Setting("connect_timeout", "PGCONNECT_TIMEOUT", "connectTimeout"),
          new Setting("application_name", "PGAPPNAME", "ApplicationName"),
          new Setting("options", "PGOPTIONS", "options"));

  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> environment;
  private final List<PostgresAddress> servers;
  private final SessionTarget target;

  public static boolean isOne(String database) {
    return SCHEME.matcher(database).lookingAt();
  }

  /** Reads a URL. What it leaves out comes from libpq's variables in {@code environment}. */
  public PostgresUrl(String url, Map<String, String> environment) {
    this.environment = environment;
    Matcher parts = PARTS.matcher(SCHEME.matcher(url).replaceFirst(""));
    if (!isOne(url) || !parts.matches()) {
      throw malformed("it is not of the form postgresql://user@host:port/database");
    }
    set("user", parts.group(1));
    set("password", parts.group(2));
    set("dbname", parts.group(4));
    for (String option : Objects.requireNonNullElse(parts.group(5), "").split("&", -1)) {
      readOption(option, parts.group(1) == null && url.contains("@"));
    }
    String authority = decode(parts.group(3));
    if (authority.matches(":[0-9]+")) {
      settings.put("port", authority.substring(1));
    } else if (!authority.isEmpty()) {
      settings.putIfAbsent("host", authority);
    }
    SETTINGS.stream()
        .filter(setting -> !environment.getOrDefault(setting.variable(), "").isEmpty())
        .forEach(
            setting -> settings.putIfAbsent(setting.name(), environment.get(setting.variable())));
    settings.putIfAbsent("user", System.getProperty("user.name"));
    settings.putIfAbsent("dbname", settings.get("user"));
    settings.putIfAbsent("application_name", "consort");
    servers = readServers();
    target = readTarget();
  }

  /** Opens a connection, with the password from the URL, {@code PGPASSWORD} or {@code .pgpass}. */
  public Connection connect(Map<String, String> driverOptions) throws SQLException {
    var properties = new Properties();
    properties.putAll(driverOptions);
    properties.setProperty("tcpKeepAlive", "true");
    SETTINGS.stream()
        .filter(setting -> !setting.property().isEmpty() && settings.containsKey(setting.name()))
        .forEach(
            setting -> properties.setProperty(setting.property(), settings.get(setting.name())));
    return new PostgresConnector(
            Objects.requireNonNull(settings.get("dbname")), properties, environment)
        .connect(servers, target);
  }

  @Override
  public String toString() {
    return "postgresql://"
        + settings.get("user")
        + "@"
        + servers.stream().map(String::valueOf).collect(Collectors.joining(","))
        + "/"
        + settings.get("dbname");
  }

  /** With a stray {@code @}, what looks like an option may be the tail of a password. */
  private void readOption(String option, boolean maybeSecret) {
    String[] sides = option.split("=", 2);
    if (sides.length == 2 && SETTINGS.stream().anyMatch(known -> known.name().equals(sides[0]))) {
      set(sides[0], sides[1]);
    } else if (!option.isEmpty()) {
      boolean showable = !maybeSecret && sides.length == 2 && !settings.containsKey("password");
      throw malformed(
          (showable ? "the option `" + sides[0] + "`" : "one of its options")
              + " is not among "
              + SETTINGS.stream().map(Setting::name).collect(Collectors.joining(", ")));
    }
  }

  private List<PostgresAddress> readServers() {
    List<String> hosts = List.of(settings.getOrDefault("host", "").split(",", -1));
    List<String> ports = List.of(settings.getOrDefault("port", "").split(",", -1));
    if (ports.size() != 1 && ports.size() != hosts.size()) {
      throw malformed("it must have one port, or one for each host");
    }
    return IntStream.range(0, hosts.size())
        .mapToObj(index -> server(hosts.get(index), ports.get(index % ports.size())))
        .toList();
  }

  private static PostgresAddress server(String written, String defaultPort) {
    Matcher host = HOST.matcher(written);
    if (!host.matches()) {
      throw malformed("its host or port cannot be read");
    }
    String port =
        Objects.requireNonNullElse(host.group(2), defaultPort.isEmpty() ? "5432" : defaultPort);
    if (!port.matches("[1-9][0-9]{0,4}") || Integer.parseInt(port) > 65_535) {
      throw malformed("its port is not a number from 1 to 65535");
    }
    String name = host.group(1).replaceFirst("^\\[(.*)]$", "$1");
    return new PostgresAddress(name.isEmpty() ? "localhost" : name, Integer.parseInt(port));
  }

  private SessionTarget readTarget() {
    String written = settings.getOrDefault("target_session_attrs", "any");
    List<SessionTarget> known = List.of(SessionTarget.values());
    return known.stream()
        .filter(each -> each.toString().equals(written))
        .findFirst()
        .orElseThrow(() -> malformed("its `target_session_attrs` is not among " + known));
  }

  private void set(String name, @Nullable String encoded) {
    if (encoded != null && !encoded.isEmpty()) {
      settings.put(name, decode(encoded));
    }
  }

  private static String decode(String encoded) {
    try {
      return URLDecoder.decode(encoded.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException quotesTheText) {
      throw malformed("a `%` in it is not followed by two hexadecimal digits");
    }
  }

  private static ConsortException malformed(String cause) {
    return Problem.of(Problem.Category.SETTINGS, "the database URL is not valid: " + cause)
        .withHelp("in a password, write `/` `?` `&` `%` as %2F %3F %26 %25, or use PGPASSWORD")
        .exception();
  }
}
