package dev.consort.engine.postgres;

import java.sql.SQLException;
import java.util.Properties;
import org.postgresql.ssl.LibPQFactory;

/**
 * Checks a server's certificate against the root certificate in any {@code sslmode}. The driver's
 * own factory does so only in the two that ask for it.
 */
public final class VerifyingSslFactory extends LibPQFactory {
  /** The driver calls this. */
  public VerifyingSslFactory(Properties properties) throws SQLException {
    super(verifying(properties));
  }

  private static Properties verifying(Properties properties) {
    var strict = new Properties(properties);
    strict.setProperty("sslmode", "verify-ca");
    return strict;
  }
}
