package dev.consort.engine.postgres;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.jdbcurlresolver.PgPassParser;

/**
 * Opens a connection as libpq does: to each server in turn, with that server's password. The driver
 * would look for one password under all their names together.
 */
final class PostgresConnector {
  /**
   * Says what kind of server it is, and has it end a statement whose client was killed if it can.
   */
  private static final String INTRODUCTION =
      """
      SELECT pg_is_in_recovery(), current_setting('transaction_read_only') = 'on', (
        SELECT set_config('client_connection_check_interval', '1s', false)
        WHERE current_setting('server_version_num')::int >=
          CASE WHEN version() ~ 'linux' THEN 140000 WHEN version() ~ 'darwin' THEN 150000 END)""";

  private static final String SOCKET_FACTORY =
      "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg";
  private static final String UNABLE_TO_CONNECT = "08001";
  private static final String INVALID_AUTHORIZATION = "28";

  /** As the server says it in any language, and as PgBouncer does. */
  private static final Pattern ZONE_REFUSED = Pattern.compile("TimeZone|invalid server parameter");

  /**
   * The driver logs a certificate for another host to the console, and then throws for it too. This
   * is a field because a logger that nothing holds forgets its level.
   */
  private static final Logger HOST_NAME_LOG =
      Logger.getLogger("org.postgresql.ssl.PGjdbcHostnameVerifier");

  static {
    if (HOST_NAME_LOG.getLevel() == null) {
      HOST_NAME_LOG.setLevel(Level.OFF);
    }
  }

  private final String database;
  private final Properties common;
  private final Map<String, String> environment;
  private final Path home;

  /** The properties are the driver's, and hold for every server. */
  PostgresConnector(String database, Properties common, Map<String, String> environment) {
    this.database = database;
    this.common = common;
    this.environment = environment;
    // By itself the driver looks in the account's home, where libpq goes by HOME.
    this.home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }

  Connection connect(List<PostgresAddress> servers, SessionTarget target) throws SQLException {
    List<String> reasons = new ArrayList<>();
    for (SessionTarget wanted : target.rounds()) {
      reasons.clear();
      for (PostgresAddress server : servers) {
        try {
          return connect(server, wanted);
        } catch (SQLException failure) {
          if (servers.size() == 1 && target == wanted) {
            throw failure;
          }
          reasons.add(server + ": " + PostgresProblems.reason(failure));
          if (PostgresProblems.state(failure).startsWith(INVALID_AUTHORIZATION)) {
            throw new SQLException(String.join("; ", reasons), failure.getSQLState(), failure);
          }
        }
      }
    }
    throw new SQLException(String.join("; ", reasons), UNABLE_TO_CONNECT);
  }

  private Connection connect(PostgresAddress server, SessionTarget wanted) throws SQLException {
    try {
      return open(server, wanted);
    } catch (SQLException failure) {
      if (!ZONE_REFUSED.matcher(PostgresProblems.reason(failure)).find()) {
        throw failure;
      }
      return openNamingZoneByOffset(server, wanted);
    }
  }

  /**
   * The driver always sends the name of the JVM's time zone, which a server may not know. So for a
   * moment that zone goes by its offset, and other threads still get the same local time from it.
   */
  private Connection openNamingZoneByOffset(PostgresAddress server, SessionTarget wanted)
      throws SQLException {
    synchronized (PostgresConnector.class) {
      TimeZone named = TimeZone.getDefault();
      TimeZone byOffset = TimeZone.getDefault();
      byOffset.setID(
          TimeZone.getTimeZone(named.toZoneId().getRules().getOffset(Instant.now())).getID());
      TimeZone.setDefault(byOffset);
      try {
        return open(server, wanted);
      } finally {
        TimeZone.setDefault(named);
      }
    }
  }

  private Connection open(PostgresAddress server, SessionTarget wanted) throws SQLException {
    String url =
        "jdbc:postgresql://%s/%s"
            .formatted(
                server.isSocket() ? new PostgresAddress("localhost", server.port()) : server,
                URLEncoder.encode(database, StandardCharsets.UTF_8));
    // Not through DriverManager, which would load every other driver.
    Connection connection = Objects.requireNonNull(new Driver().connect(url, properties(server)));
    try (Statement statement = connection.createStatement();
        ResultSet facts = statement.executeQuery(INTRODUCTION)) {
      facts.next();
      if (!wanted.accepts(facts.getBoolean(1), facts.getBoolean(2))) {
        throw new SQLException("the server is not `" + wanted + "`", UNABLE_TO_CONNECT);
      }
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
    return connection;
  }

  private Properties properties(PostgresAddress server) {
    var properties = new Properties();
    properties.putAll(common);
    TlsSettings.apply(properties, home, environment);
    if (server.isSocket()) {
      properties.setProperty("socketFactory", SOCKET_FACTORY);
      properties.setProperty("socketFactoryArg", server.socketFile());
      properties.setProperty("sslmode", "disable");
      properties.setProperty("gssEncMode", "disable");
    }
    String file = environment.getOrDefault("PGPASSFILE", home.resolve(".pgpass").toString());
    if (!properties.containsKey("password") && Files.isRegularFile(Path.of(file))) {
      System.setProperty("org.postgresql.pgpassfile", file);
      String port = String.valueOf(server.port());
      String password =
          PgPassParser.getPassword(server.host(), port, database, properties.getProperty("user"));
      if (password != null) {
        properties.setProperty("password", password);
      }
    }
    return properties;
  }
}
