package dev.consort.engine.postgres;

/**
 * Says who may use a table that Consort made. A new table gets whatever {@code ALTER DEFAULT
 * PRIVILEGES} says, and {@code GRANT … ON ALL TABLES} reaches old ones, though both are meant for
 * the views beside them.
 */
public final class TablePrivileges {
  /** A query of no roles. */
  public static final String NOBODY = "SELECT CAST(0 AS oid) WHERE false";

  /** A role in a {@code GRANT}, given the column {@code grantee}. */
  static final String GRANTEE = "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END";

  /**
   * What a grantee has passed on goes with {@code CASCADE}. The schema's owner needs its rights.
   */
  private static final String CORRECTIONS =
      """
      WITH chosen AS (
        SELECT oid::regclass AS id, relacl, relowner,
          (SELECT nspowner FROM pg_namespace WHERE oid = relnamespace)
        FROM pg_class WHERE oid = ANY (ARRAY(%1$s)) AND pg_has_role(relowner, 'USAGE')),
      readers(grantee) AS (%2$s)
      SELECT format('REVOKE %%s ON %%s FROM %%s CASCADE', privilege_type, id, %3$s)
      FROM chosen, aclexplode(relacl)
      WHERE grantor = relowner AND grantee NOT IN (relowner, nspowner)
        AND NOT (privilege_type = 'SELECT' AND grantee IN (TABLE readers))
      UNION ALL
      SELECT format('GRANT SELECT ON %%s TO %%s', id, %3$s) FROM chosen, readers r
      WHERE grantee <> relowner AND NOT EXISTS (
        SELECT FROM aclexplode(relacl) a WHERE a.grantee = r.grantee AND privilege_type = 'SELECT')""";

  private TablePrivileges() {}

  /**
   * A query of the statements after which only its owner may use each table, and some roles may
   * read it. It passes over tables that this role does not own. Parameters keep their order.
   *
   * @param tables a query of their ids
   * @param readers a query of the roles' ids, in which 0 is {@code PUBLIC}
   */
  public static String corrections(String tables, String readers) {
    return CORRECTIONS.formatted(tables, readers, GRANTEE);
  }
}
