package dev.consort.engine.postgres;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.text.NumberFormat;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.core.PGStream;
import org.postgresql.core.Parser;
import org.postgresql.core.v3.ConnectionFactoryImpl;
import org.postgresql.core.v3.QueryExecutorImpl;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.jdbc.PgStatement;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.jdbc.TypeInfoCache;

/** Shortens the first connection of a process that runs one command and ends. */
public final class PostgresStart {
  /** Enough for Java to compile the hash, of which a password takes 4,096 rounds. */
  private static final int WARMING_ROUNDS = 200;

  private PostgresStart() {}

  /** Has Java set up its ciphers. Like the next, it uses only the JDK's classes. */
  public static void warmUpPasswords() {
    try {
      var salt = new byte[16];
      new SecureRandom().nextBytes(salt);
      var unused =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(
                  new PBEKeySpec("no password".toCharArray(), salt, WARMING_ROUNDS, 256));
    } catch (GeneralSecurityException unavailable) {
      // The driver says so, if the server asks for a password.
    }
  }

  /** Has Java read the locale's data, which the driver asks for as it connects. */
  public static void warmUpLocale() {
    var unusedFormat = NumberFormat.getIntegerInstance();
    var unusedCalendar = new GregorianCalendar();
  }

  /** Loads the classes that a connection needs, even if the server is not PostgreSQL. */
  public static void tryConnecting(String url) {
    try {
      new PostgresUrl(url, Map.of()).connect(Map.of()).close();
    } catch (SQLException notPostgres) {
      // The classes have been loaded by the time that it asks what only PostgreSQL can answer.
    }
  }

  /** It initialises no class: two threads that do so in different orders can deadlock. */
  public static void loadClasses() {
    List<Class<?>> largest =
        List.of(
            Driver.class,
            PGProperty.class,
            ConnectionFactoryImpl.class,
            PGStream.class,
            QueryExecutorImpl.class,
            PgConnection.class,
            TimestampUtils.class,
            TypeInfoCache.class,
            Parser.class,
            PgStatement.class,
            PgResultSet.class,
            PostgresConnector.class,
            Session.class,
            PostgresTransaction.class,
            BoundTables.class,
            Computing.class,
            Writing.class,
            Tuning.class,
            Lookups.class,
            HeldRows.class);
    for (Class<?> type : largest) {
      // Listing its constructors links a class, and so verifies it.
      var unused = type.getDeclaredConstructors();
    }
  }
}
