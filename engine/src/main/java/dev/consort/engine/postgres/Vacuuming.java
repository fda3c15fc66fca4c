package dev.consort.engine.postgres;

import dev.consort.algebra.errors.Problem;
import java.util.List;

/** Rewrites a project's tables, so that their files hold no deleted row. */
record Vacuuming(Session session, ProjectSchema schema) {
  private static final int MOST_TRIES = 100;

  /** The server keeps a deleted row for as long as any transaction might see it. */
  private static final String OLDER_TRANSACTIONS =
      """
      SELECT count(*) FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
        AND greatest(age(backend_xmin), age(backend_xid)) > age(CAST(%s AS xid))""";

  /** Waits until no transaction can see what has been deleted so far. */
  void awaitOlderTransactions() {
    String next =
        session.column("SELECT CAST(pg_snapshot_xmax(pg_current_snapshot()) AS xid)").get(0);
    for (int tries = 0; ; tries++) {
      session.rollback();
      if (session.integers(OLDER_TRANSACTIONS.formatted(Session.parameter(next)))[0] == 0) {
        session.rollback();
        return;
      }
      if (tries == MOST_TRIES) {
        throw Problem.of(
                Problem.Category.BUSY,
                "another transaction in the database can still see the deleted rows")
            .exception();
      }
      session.texts("SELECT pg_sleep(0.1)");
    }
  }

  void rewriteTables() {
    List<String> tables =
        session.column(
            "SELECT CAST(oid AS regclass) FROM pg_class WHERE relnamespace = to_regnamespace("
                + Session.parameter(schema.quoted())
                + ") AND relkind = 'r' AND relnatts > 0 AND relname ~ '[$#]' AND pg_has_role(relowner, 'USAGE')");
    session.rollback();
    session.attempt(
        connection -> {
          connection.setAutoCommit(true);
          try (java.sql.Statement statement = connection.createStatement()) {
            for (String table : tables) {
              statement.execute("VACUUM (FULL, ANALYZE) " + table);
            }
          }
          return true;
        });
  }
}
