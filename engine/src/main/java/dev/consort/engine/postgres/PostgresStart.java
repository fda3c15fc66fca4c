package dev.consort.engine.postgres;

import java.util.List;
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
  private PostgresStart() {}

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
