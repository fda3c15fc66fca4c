package dev.consort.benchmarks;

import java.sql.DriverManager;
import java.sql.SQLException;

/** The least that a JVM can do with a database: open it and close it. */
public final class BareOpen {
  private BareOpen() {}

  /** Takes a JDBC URL. */
  public static void main(String[] arguments) throws SQLException {
    DriverManager.getConnection(arguments[0]).close();
  }
}
