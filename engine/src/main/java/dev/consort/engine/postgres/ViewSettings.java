package dev.consort.engine.postgres;

import java.util.List;

/**
 * What users have set on a view: its privileges, comments and options such as {@code
 * security_barrier}.
 *
 * @param view its name in SQL
 */
record ViewSettings(Session session, String view) {
  private static final String OPTIONS =
      """
      (SELECT string_agg(format('%I = %L', option_name, option_value), ', ')
        FROM pg_options_to_table(reloptions))""";

  /** The view itself is the part with no name. */
  private static final String COPY =
      """
      WITH target(name) AS (SELECT CAST(%2$s AS text)), parts AS (
        SELECT NULL::name AS part, coalesce(relacl, acldefault('r', relowner)) AS acl,
          obj_description(oid, 'pg_class') AS comment, %4$s AS options
        FROM pg_class WHERE oid = %1$s
        UNION ALL
        SELECT attname, attacl, col_description(attrelid, attnum), NULL
        FROM pg_attribute WHERE attrelid = %1$s
          AND attname IN (SELECT (parse_ident(kept))[1]::name FROM unnest(%3$s) kept))
      SELECT format('GRANT %%s %%s ON %%s TO %%s%%s', privilege_type, '(' || quote_ident(part) || ')',
        name, %5$s, CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
      FROM target, parts, aclexplode(acl)
      UNION ALL
      SELECT format('COMMENT ON %%s %%s%%s IS %%L', CASE WHEN part IS NULL THEN 'VIEW' ELSE 'COLUMN' END,
        name, '.' || quote_ident(part), comment)
      FROM target, parts WHERE comment IS NOT NULL
      UNION ALL
      SELECT format('ALTER VIEW %%s SET (%%s)', name, options) FROM target, parts WHERE options IS NOT NULL""";

  private static final String IS_PLAIN =
      """
      SELECT (relacl = acldefault('r', relowner)) IS NOT FALSE AND reloptions IS NULL
        AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL)
        AND NOT EXISTS (SELECT FROM pg_description WHERE objoid = c.oid AND classoid = c.tableoid)
        AND NOT EXISTS (SELECT FROM pg_default_acl WHERE defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace))
      FROM pg_class c WHERE oid = %s""";

  /** Whether a new view would be just like it. */
  boolean arePlain() {
    return session.column(IS_PLAIN.formatted(id())).contains("t");
  }

  /** The clause without which {@code CREATE OR REPLACE VIEW} would reset the options. */
  String withClause() {
    String query = "SELECT concat(' WITH (' || %s || ')') FROM pg_class WHERE oid = %s";
    return session.column(query.formatted(OPTIONS, id())).get(0);
  }

  /**
   * The statements that set the same on another view, and on those of its columns that both have.
   */
  List<String> copying(String target, List<String> columns) {
    return session.column(
        COPY.formatted(
            id(),
            Session.parameter(target),
            HeldRows.array(columns, "TEXT"),
            OPTIONS,
            TablePrivileges.GRANTEE));
  }

  /** Takes back all that a new view was given by default. */
  void revokeAll() {
    String grantees =
        "SELECT DISTINCT %s FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = %s";
    for (String grantee : session.column(grantees.formatted(TablePrivileges.GRANTEE, id()))) {
      session.defer("REVOKE ALL ON " + view + " FROM " + grantee);
    }
  }

  private String id() {
    return "to_regclass(" + Session.parameter(view) + ")";
  }
}
