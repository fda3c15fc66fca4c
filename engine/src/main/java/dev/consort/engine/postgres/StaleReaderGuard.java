package dev.consort.engine.postgres;

import dev.consort.engine.scalars.ScalarSql;

/**
 * Fails a reader whose snapshot is older than a view's definition. PostgreSQL gives every reader
 * the newest definition, under which such a one would find no rows, or values in other columns.
 */
final class StaleReaderGuard {
  private static final String FAILURE =
      """
      CREATE FUNCTION %1$s(name text) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
      BEGIN
        RAISE serialization_failure USING HINT = 'Run the transaction again.',
          MESSAGE = name || ' was redefined after this transaction began';
      END $$;
      GRANT EXECUTE ON FUNCTION %1$s(text) TO PUBLIC""";

  private final Session session;
  private final ProjectSchema schema;
  private final Entries entries;
  private final ScalarSql scalars;
  private long serial;

  StaleReaderGuard(Session session, ProjectSchema schema, Entries entries, ScalarSql scalars) {
    this.session = session;
    this.schema = schema;
    this.entries = entries;
    this.scalars = scalars;
  }

  /** A condition for a view that this transaction defines. A query tests it once, not per row. */
  String condition(String viewName) {
    String function = schema.qualify("#outdated");
    if (serial == 0) {
      serial = entries.nextSerial();
      String known =
          "SELECT count(to_regprocedure(" + Session.parameter(function + "(text)") + "))";
      if (session.integers(known)[0] == 0) {
        session.enqueue(FAILURE.formatted(function));
      }
    }
    return "(SELECT CASE WHEN CAST(max(value) AS bigint) >= %s THEN true ELSE %s(%s) END FROM %s WHERE key = '%s')"
        .formatted(
            serial,
            function,
            scalars.quote(schema.name() + "." + viewName),
            schema.catalog(),
            Entries.SERIAL);
  }
}
