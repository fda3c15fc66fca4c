package dev.consort.engine.postgres;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.TableNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The views that SQL clients read. When a relation's columns change, its view is replaced in place
 * if PostgreSQL allows. Otherwise it is made anew with the same grants, and the command fails if a
 * user's object depends on it.
 */
final class PublicViews {
  private final Session session;
  private final ProjectSchema schema;

  /** By name in SQL. They are dropped last, since most come back with other columns. */
  private final Map<String, Relation> concealed = new LinkedHashMap<>();

  PublicViews(Session session, ProjectSchema schema) {
    this.session = session;
    this.schema = schema;
  }

  /** Forgets a view that someone has dropped, or put one of their own in place of. */
  void conceal(Relation relation) {
    long[] reads =
        session.integers(
            """
            SELECT count(*) FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
            WHERE d.classid = 'pg_rewrite'::regclass AND r.ev_class = to_regclass(%s)
              AND d.refobjid = to_regclass(%s)"""
                .formatted(Session.parameter(name(relation)), Session.parameter(rows(relation))));
    if (reads[0] > 0) {
      concealed.put(name(relation), relation);
    }
  }

  void expose(Relation relation) {
    Relation old = concealed.remove(name(relation));
    if (old != null && isExtendedBy(old, relation)) {
      session.defer("CREATE OR REPLACE " + definition(relation));
      return;
    }
    List<String> grants = old == null ? List.of() : grants(relation);
    if (old != null) {
      drop(old, "give other columns to");
    }
    String view = "to_regclass(" + Session.parameter(name(relation)) + ")";
    List<String> taken =
        session.column(
            "SELECT pg_describe_object('pg_class'::regclass, id, 0) FROM %s id WHERE id IS NOT NULL"
                .formatted(view));
    if (!taken.isEmpty()) {
      throw Problem.of(
              Problem.Category.NAME,
              "cannot create the view `"
                  + relation.name()
                  + "`: "
                  + taken.get(0)
                  + " has that name")
          .at(relation.place())
          .withHelp("rename one of them; PostgreSQL tells names apart by their first 63 bytes")
          .exception();
    }
    session.defer("CREATE " + definition(relation));
    grants.forEach(session::defer);
  }

  void beforeCommit() {
    concealed.values().forEach(relation -> drop(relation, "remove"));
  }

  private void drop(Relation relation, String deed) {
    List<String> dependents =
        session.column(
            """
            SELECT DISTINCT CASE WHEN r.oid IS NULL THEN pg_describe_object(d.classid, d.objid, 0)
              ELSE pg_describe_object('pg_class'::regclass, r.ev_class, 0) END
            FROM pg_depend d LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
            WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = to_regclass(%s)
              AND d.deptype = 'n' AND r.ev_class IS DISTINCT FROM d.refobjid ORDER BY 1"""
                .formatted(Session.parameter(name(relation))));
    if (!dependents.isEmpty()) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "cannot %s `%s`: it is used by %s"
                  .formatted(deed, relation.name(), String.join(", ", dependents)))
          .withHelp("drop what uses it, sync, and then create that again")
          .exception();
    }
    session.defer("DROP VIEW " + name(relation));
  }

  /** The statements that grant again what is granted on the view, and on the columns that stay. */
  private List<String> grants(Relation relation) {
    List<String> columns =
        relation.columns().stream().map(column -> ProjectSchema.folded(column.name())).toList();
    return session.column(
        """
        SELECT format('GRANT %%s %%s ON %%s TO %%s%%s', privilege_type, '(' || quote_ident(name) || ')',
          id, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
          CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
        FROM to_regclass(%s) id, LATERAL (
          SELECT NULL::text AS name, relacl AS acl FROM pg_class WHERE oid = id UNION ALL
          SELECT attname, attacl FROM pg_attribute WHERE attrelid = id
            AND attname::text IN (SELECT (parse_ident(kept))[1]::name::text FROM unnest(%s) kept)
        ) lists, aclexplode(acl)"""
            .formatted(Session.parameter(name(relation)), HeldRows.array(columns, "TEXT")));
  }

  private static boolean isExtendedBy(Relation old, Relation now) {
    return old.columns().size() <= now.columns().size()
        && IntStream.range(0, old.columns().size())
            .allMatch(index -> looksTheSame(old.columns().get(index), now.columns().get(index)));
  }

  private static boolean looksTheSame(Column old, Column now) {
    return old.type().equals(now.type())
        && ProjectSchema.folded(old.name()).equals(ProjectSchema.folded(now.name()));
  }

  /** PostgreSQL lets clients write through a view of a table, but not one of a subquery. */
  private String definition(Relation relation) {
    return "VIEW %s (%s) AS SELECT * FROM (SELECT %s FROM %s) stored"
        .formatted(
            name(relation),
            relation.columns().stream()
                .map(column -> ProjectSchema.folded(column.name()))
                .collect(Collectors.joining(", ")),
            Select.columns(relation.columns().size()),
            rows(relation));
  }

  private String name(Relation relation) {
    return schema.quoted() + "." + ProjectSchema.folded(relation.name());
  }

  private String rows(Relation relation) {
    return schema.qualify(TableNames.of(Table.rows(relation.node())));
  }
}
