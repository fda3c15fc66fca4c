package dev.consort.engine.postgres;

import dev.consort.algebra.Column;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.EntryView;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.TableNames;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The views that SQL clients read. When a relation's columns change, its view is replaced in place
 * if PostgreSQL allows. Otherwise it is made anew with the same {@link ViewSettings}, and the
 * command fails if a user's object depends on it.
 *
 * <p>A relation may be gone only while its file is being written. So its settings wait for it on an
 * empty view, {@code NAME$former}, which PostgreSQL dumps and revokes from like any other.
 */
final class PublicViews {
  private static final String READERS_OF_TABLE =
      """
      SELECT DISTINCT view FROM unnest(%s) view
        JOIN pg_rewrite r ON r.ev_class = to_regclass(view) JOIN pg_depend d ON d.objid = r.oid
      WHERE d.classid = 'pg_rewrite'::regclass AND d.refobjid = to_regclass(%s)""";

  /** A view's own triggers and rules count, since they would go with it unasked. */
  private static final String DEPENDENTS =
      """
      SELECT DISTINCT CASE WHEN r.oid IS NULL THEN pg_describe_object(d.classid, d.objid, 0)
        ELSE pg_describe_object('pg_class'::regclass, r.ev_class, 0) END
      FROM pg_depend d LEFT JOIN pg_rewrite r
        ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid AND rulename = '_RETURN'
      WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = to_regclass(%s)
        AND d.deptype IN ('n', 'a') AND r.ev_class IS DISTINCT FROM d.refobjid ORDER BY 1""";

  private static final String NULLS =
      """
      SELECT format('CAST(NULL AS %%s)%%s AS %%I', format_type(atttypid, atttypmod),
        ' COLLATE ' || nullif(attcollation, 0)::regcollation, attname)
      FROM pg_attribute WHERE attrelid = to_regclass(%s) ORDER BY attnum""";

  /** The type that the database has under a name, if it has all of some labels. */
  private static final String OWN_TYPE =
      """
      SELECT format_type(t.oid, -1) FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace, CAST(%s AS text) wanted
      WHERE (wanted IN (nspname || '.' || typname, quote_ident(nspname) || '.' || quote_ident(typname))
          OR nspname IN ('public', 'pg_catalog') AND wanted IN (typname, quote_ident(typname)))
        AND %s <@ ARRAY(SELECT CAST(enumlabel AS text) FROM pg_enum WHERE enumtypid = t.oid)""";

  /**
   * PostgreSQL indexes no cast of a text to an enum, an interval or an array, because some texts
   * depend on a setting or a catalog. Stored ones do not, and this function says so.
   */
  private static final String TYPED =
      """
    CREATE OR REPLACE FUNCTION %s(stored text, example anyelement) RETURNS anyelement
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 10 AS 'BEGIN RETURN stored; END'""";

  private final Session session;
  private final ProjectSchema schema;
  private final StaleReaderGuard guard;

  /** By name in SQL. They are dropped last, since most come back with other columns. */
  private final Map<String, Relation> concealed = new LinkedHashMap<>();

  /** The concealed views whose settings have gone to their relation's new name. */
  private final Set<String> renamed = new HashSet<>();

  PublicViews(Session session, ProjectSchema schema, StaleReaderGuard guard) {
    this.session = session;
    this.schema = schema;
    this.guard = guard;
  }

  /** Forgets a view that someone has dropped, or put one of their own in place of. */
  void conceal(Relation relation) {
    if (viewOf(relation, Set.of(name(relation))).isPresent()) {
      concealed.put(name(relation), relation);
      // Changes nothing, but locks the view alone. Readers lock it before its table, so this must.
      session.enqueue("ALTER VIEW " + name(relation) + " RESET (check_option)");
    }
  }

  void expose(Relation relation) {
    if (relation.columns().stream().anyMatch(PublicViews::needsFunction)) {
      session.enqueue(TYPED.formatted(typed()));
      session.enqueue("GRANT EXECUTE ON FUNCTION " + typed() + "(text, anyelement) TO PUBLIC");
    }
    String view = name(relation);
    Relation old = concealed.remove(view);
    if (old != null && isExtendedBy(old, relation)) {
      session.defer("CREATE OR REPLACE " + definition(relation, settings(view).withClause()));
      return;
    }
    Optional<List<String>> inherited =
        (old != null ? Optional.of(view) : predecessor(relation))
            .map(from -> settings(from).copying(view, columns(relation)));
    if (old != null) {
      requireUnused(old, "give other columns to");
      session.defer("DROP VIEW " + view);
    }
    requireFreeName(relation);
    session.enqueue("DROP VIEW IF EXISTS " + schema.qualify(formerName(relation)));
    session.defer("CREATE " + definition(relation, ""));
    if (inherited.isPresent()) {
      settings(view).revokeAll();
      inherited.get().forEach(session::defer);
    }
  }

  void expose(EntryView view) {
    // A relation that had the name gives it up now, and not when the transaction commits.
    Optional.ofNullable(concealed.remove(name(view.shape()))).ifPresent(this::remove);
    if (describe(name(view.shape())).isEmpty()) {
      session.defer("CREATE VIEW " + name(view.shape()) + " AS " + view.query(schema.catalog()));
    }
  }

  void conceal(EntryView view) {
    Set<String> names = Set.of(name(view.shape()));
    if (readerOf(schema.catalog(), names).isPresent()) {
      requireUnused(view.shape(), "replace");
      session.defer("DROP VIEW " + name(view.shape()));
    }
  }

  void beforeCommit() {
    concealed.values().forEach(this::remove);
  }

  private void remove(Relation relation) {
    String view = name(relation);
    requireUnused(relation, "remove");
    if (renamed.contains(view) || settings(view).arePlain()) {
      session.defer("DROP VIEW " + view);
      return;
    }
    String nulls = String.join(", ", session.column(NULLS.formatted(Session.parameter(view))));
    session.defer(
        "CREATE OR REPLACE VIEW %s%s AS SELECT %s WHERE false"
            .formatted(view, settings(view).withClause(), nulls));
    session.defer("DROP VIEW IF EXISTS " + schema.qualify(formerName(relation)));
    session.defer("ALTER VIEW " + view + " RENAME TO " + TableNames.quote(formerName(relation)));
  }

  /** The view that a relation had under the name that it is giving up, or before it was removed. */
  private Optional<String> predecessor(Relation relation) {
    Optional<String> oldName = viewOf(relation, concealed.keySet());
    oldName.ifPresent(renamed::add);
    String former = schema.qualify(formerName(relation));
    return oldName.or(() -> describe(former).map(unused -> former));
  }

  /** The one of these views that shows a relation's stored rows. */
  private Optional<String> viewOf(Relation relation, Set<String> views) {
    return readerOf(rows(relation), views);
  }

  private Optional<String> readerOf(String table, Set<String> views) {
    if (views.isEmpty()) {
      return Optional.empty();
    }
    String query =
        READERS_OF_TABLE.formatted(HeldRows.array(views, "TEXT"), Session.parameter(table));
    return session.column(query).stream().findFirst();
  }

  private void requireFreeName(Relation relation) {
    Optional<String> holder = describe(name(relation));
    if (holder.isPresent()) {
      throw Problem.of(
              Problem.Category.NAME,
              "cannot create the view `%s`: %s has that name"
                  .formatted(relation.name(), holder.get()))
          .at(relation.place())
          .withHelp("rename one of them; PostgreSQL tells names apart by their first 63 bytes")
          .exception();
    }
  }

  private void requireUnused(Relation relation, String deed) {
    List<String> dependents =
        session.column(DEPENDENTS.formatted(Session.parameter(name(relation))));
    if (!dependents.isEmpty()) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "cannot %s `%s`: it is used by %s"
                  .formatted(deed, relation.name(), String.join(", ", dependents)))
          .withHelp("drop what uses it, sync, and then create that again")
          .exception();
    }
  }

  /** What has this name, in words, if anything has. */
  private Optional<String> describe(String name) {
    String query =
        "SELECT pg_describe_object('pg_class'::regclass, id, 0) FROM to_regclass(%s) id WHERE id IS NOT NULL";
    return session.column(query.formatted(Session.parameter(name))).stream().findFirst();
  }

  private static boolean isExtendedBy(Relation old, Relation now) {
    return old.columns().size() <= now.columns().size()
        && IntStream.range(0, old.columns().size())
            .allMatch(index -> looksTheSame(old.columns().get(index), now.columns().get(index)));
  }

  private static boolean looksTheSame(Column old, Column now) {
    return old.type().equals(now.type())
        && old.postgresName().equals(now.postgresName())
        && ProjectSchema.folded(old.name()).equals(ProjectSchema.folded(now.name()));
  }

  /** PostgreSQL lets clients write through a view of a table, but not one of a subquery. */
  private String definition(Relation relation, String options) {
    return "VIEW %s (%s)%s AS SELECT * FROM (SELECT %s FROM %s WHERE %s) stored"
        .formatted(
            name(relation),
            String.join(", ", columns(relation)),
            options,
            IntStream.range(0, relation.columns().size())
                .mapToObj(index -> shown(index, relation.columns().get(index)))
                .collect(Collectors.joining(", ")),
            rows(relation),
            guard.condition(relation.name()));
  }

  private String shown(int index, Column column) {
    String stored = Select.column(index);
    return converted(index, column).map(value -> value + " AS " + stored).orElse(stored);
  }

  /** A stored column as its public view computes it, unless it is shown as it is. */
  Optional<String> converted(int index, Column column) {
    String stored = Select.column(index);
    return cast(column)
        .map(
            type ->
                "CAST(%s AS %s)"
                    .formatted(
                        needsFunction(column)
                            ? "%s(%s, CAST(NULL AS %s))".formatted(typed(), stored, type)
                            : stored,
                        type));
  }

  private static boolean needsFunction(Column column) {
    Type type = column.type();
    return type.hasEquality()
        && (type.isArray() || type.kind() == Type.Kind.ENUM || type.equals(Type.INTERVAL));
  }

  private String typed() {
    return schema.qualify("#typed");
  }

  /**
   * A column's own type, unless it is stored so. An enum or foreign type that the database lacks
   * stays text.
   */
  private Optional<String> cast(Column column) {
    Type element = column.type().element();
    String type = column.postgresName();
    if (element.kind() == Type.Kind.ENUM || element.kind() == Type.Kind.FOREIGN) {
      List<String> own =
          session.column(
              OWN_TYPE.formatted(
                  Session.parameter(element.name()), HeldRows.array(element.labels(), "TEXT")));
      type = (own.isEmpty() ? "text" : own.get(0)) + (column.type().isArray() ? "[]" : "");
    }
    boolean isAsStored =
        type.matches("text|bigint")
            || (column.declared() == null && !column.type().isStoredAsText());
    return isAsStored ? Optional.empty() : Optional.of(type);
  }

  private ViewSettings settings(String view) {
    return new ViewSettings(session, view);
  }

  private static List<String> columns(Relation relation) {
    return relation.columns().stream().map(column -> ProjectSchema.folded(column.name())).toList();
  }

  private String name(Relation relation) {
    return schema.quoted() + "." + ProjectSchema.folded(relation.name());
  }

  private static String formerName(Relation relation) {
    return TableNames.of(new Table(relation.node(), "former"));
  }

  private String rows(Relation relation) {
    return schema.qualify(TableNames.of(Table.rows(relation.node())));
  }
}
