package dev.consort.project.adoption;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables, views, enums and functions of a database, from its catalogs. */
final class DatabaseObjects {
  /** Leaves out PostgreSQL's own schemas, and those of Consort's projects. */
  private static final String OF_USERS =
      """
      n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
      AND NOT EXISTS (SELECT FROM pg_class k WHERE k.relnamespace = n.oid AND k.relname LIKE '#%')""";

  private static final String IN_EXTENSION =
      "EXISTS (SELECT FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s AND deptype = 'e')";

  /** Under any domains, and whether or not it is an array of them. */
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed(relation, number, type, modifier, is_array) AS (
        SELECT attrelid, attnum, atttypid, atttypmod, false FROM pg_attribute
        WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT relation, number, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, is_array OR typtype <> 'd'
        FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd' OR (typcategory = 'A' AND typlen < 0))
      SELECT attnum, attname, t.oid, format_type(t.oid, modifier), is_array, col_description(relation, attnum),
        has_column_privilege(relation, attnum, 'SELECT'),
        CASE WHEN attcollation <> 100 THEN (SELECT collname::text FROM pg_collation WHERE oid = attcollation)
          ELSE (SELECT CASE WHEN to_jsonb(d) ->> 'datlocprovider' = 'i' THEN 'ICU'
                  WHEN to_jsonb(d) ->> 'datlocprovider' = 'b' THEN 'C' ELSE datcollate::text END
                FROM pg_database d WHERE datname = current_database()) END
      FROM typed JOIN pg_type t ON t.oid = type JOIN pg_attribute ON attrelid = relation AND attnum = number
      WHERE typtype <> 'd' AND NOT (typcategory = 'A' AND typlen < 0) ORDER BY attnum""";

  /**
   * A table or a view.
   *
   * @param isVisible whether the role's search path finds it without its schema
   */
  record Stored(
      String oid,
      String schema,
      String name,
      char kind,
      boolean isVisible,
      boolean isInExtension,
      String comment) {
    boolean isView() {
      return kind == 'v' || kind == 'm';
    }

    List<String> parts() {
      return List.of(schema, name);
    }

    String qualified() {
      return SqlSpelling.name(schema) + "." + SqlSpelling.name(name);
    }

    String identity() {
      return "postgresql relation " + qualified();
    }
  }

  /** A column. For an array, the type is its elements'. */
  record Attribute(
      String number,
      String name,
      String typeOid,
      String type,
      boolean isArray,
      String comment,
      boolean isReadable,
      String collation) {}

  /** A function that is neither PostgreSQL's nor an extension's. Only SQL has its definition. */
  record Routine(
      String oid, String name, String signature, String language, String definition, String body) {}

  /** A primary key. */
  record TableKey(Stored table, List<String> columns) {}

  /** An enum, or a domain over a base type. */
  record UserType(List<String> parts, List<String> labels, String base) {}

  /**
   * That one object reads another, of a catalog such as {@code pg_class}, or one column of that.
   */
  record Use(String catalog, String oid, String column) {}

  private final OriginalDatabase database;
  private final Map<String, Stored> relations = new LinkedHashMap<>();
  private final Map<String, Routine> routines = new LinkedHashMap<>();
  private final Map<String, UserType> types = new HashMap<>();
  private final Map<String, List<Attribute>> columns = new HashMap<>();
  private final String searchPath;

  DatabaseObjects(OriginalDatabase database) {
    this.database = database;
    for (List<String> row :
        database.rows(
            """
        SELECT c.oid, nspname, relname, relkind, pg_table_is_visible(c.oid), %s, obj_description(c.oid, 'pg_class')
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND %s ORDER BY 5 DESC, 2, 3"""
                .formatted(IN_EXTENSION.formatted("pg_class", "c.oid"), OF_USERS))) {
      relations.put(
          row.get(0),
          new Stored(
              row.get(0),
              row.get(1),
              row.get(2),
              row.get(3).charAt(0),
              isTrue(row.get(4)),
              isTrue(row.get(5)),
              row.get(6)));
    }
    searchPath = database.rows("SELECT current_setting('search_path')").get(0).get(0);
    // Definitions are then printed with every schema.
    database.execute("SET LOCAL search_path = ''");
    readRoutines();
    readTypes();
  }

  OriginalDatabase database() {
    return database;
  }

  /** The role's own, under which the bodies of functions find their tables. */
  String searchPath() {
    return searchPath;
  }

  /** By OID. Those on the search path come first. */
  Map<String, Stored> relations() {
    return relations;
  }

  Map<String, Routine> routines() {
    return routines;
  }

  /** By OID, and also by that of their arrays. */
  Map<String, UserType> types() {
    return types;
  }

  /** The relation that a name means, in which a database may stand before the schema. */
  Optional<Stored> find(List<String> parts) {
    List<String> last = parts.subList(Math.max(0, parts.size() - 2), parts.size());
    return relations.values().stream()
        .filter(
            each ->
                last.equals(each.parts())
                    || (each.isVisible() && last.equals(List.of(each.name()))))
        .findFirst();
  }

  List<Attribute> columns(Stored relation) {
    return columns.computeIfAbsent(
        relation.oid(),
        oid ->
            database.rows(COLUMNS.formatted(oid)).stream()
                .map(
                    row ->
                        new Attribute(
                            row.get(0),
                            row.get(1),
                            row.get(2),
                            row.get(3),
                            isTrue(row.get(4)),
                            row.get(5),
                            isTrue(row.get(6)),
                            row.get(7)))
                .toList());
  }

  String query(Stored view) {
    return database
        .rows("SELECT pg_get_viewdef(" + view.oid() + "::oid, true)")
        .get(0)
        .get(0)
        .strip()
        .replaceFirst(";$", "");
  }

  /** By name, each index's {@code CREATE INDEX}. */
  Map<String, String> indexes(Stored view) {
    Map<String, String> indexes = new TreeMap<>();
    database
        .rows(
            "SELECT relname, pg_get_indexdef(oid) FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indisvalid AND indrelid = "
                + view.oid())
        .forEach(row -> indexes.put(row.get(0), row.get(1)));
    return indexes;
  }

  TableKey key(String oid) {
    List<List<String>> rows =
        database.rows(
            "SELECT conrelid, attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid"
                + " AND attnum = ANY (conkey) WHERE oid = %s ORDER BY attnum".formatted(oid));
    return new TableKey(
        Objects.requireNonNull(relations.get(rows.get(0).get(0))),
        rows.stream().map(row -> row.get(1)).toList());
  }

  List<Use> uses(Stored view) {
    return uses(
            "pg_rewrite",
            "(SELECT oid FROM pg_rewrite WHERE rulename = '_RETURN' AND ev_class = "
                + view.oid()
                + ")")
        .stream()
        .filter(use -> !(use.catalog().equals("pg_class") && use.oid().equals(view.oid())))
        .toList();
  }

  /** PostgreSQL does not know what a body in a string reads, so its names are looked up. */
  List<Use> uses(Routine routine) {
    List<Use> uses = new ArrayList<>(uses("pg_proc", routine.oid()));
    List<List<String>> names = SqlSpelling.names(routine.body());
    Set<String> words = names.stream().flatMap(List::stream).collect(Collectors.toSet());
    boolean mayReadAll =
        Pattern.compile("(?i)(select|\\.|,)\\s*\\*|\\b(natural|table)\\b")
            .matcher(routine.body())
            .find();
    for (List<String> name : names) {
      for (Stored table : find(name).stream().toList()) {
        uses.add(new Use("pg_class", table.oid(), "0"));
        columns(table).stream()
            .filter(column -> mayReadAll || words.contains(column.name()))
            .forEach(column -> uses.add(new Use("pg_class", table.oid(), column.number())));
      }
      routines.values().stream()
          .filter(other -> other.name().equals(name.get(name.size() - 1)) && !other.equals(routine))
          .forEach(other -> uses.add(new Use("pg_proc", other.oid(), "")));
    }
    return uses;
  }

  private List<Use> uses(String catalog, String oid) {
    return database
        .rows(
            "SELECT refclassid::regclass, refobjid, refobjsubid FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s ORDER BY 2, 3"
                .formatted(catalog, oid))
        .stream()
        .map(row -> new Use(row.get(0), row.get(1), row.get(2)))
        .toList();
  }

  private void readRoutines() {
    for (List<String> row :
        database.rows(
            """
        SELECT p.oid, proname, p.oid::regprocedure, CASE prokind WHEN 'a' THEN 'aggregate' ELSE lanname::text END,
          CASE WHEN lanname = 'sql' THEN pg_get_functiondef(p.oid) END, CASE WHEN lanname = 'sql' THEN prosrc END
        FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
        WHERE %s AND NOT %s ORDER BY 2, 1"""
                .formatted(OF_USERS, IN_EXTENSION.formatted("pg_proc", "p.oid")))) {
      routines.put(
          row.get(0),
          new Routine(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4), row.get(5)));
    }
  }

  private void readTypes() {
    for (List<String> row :
        database.rows(
            """
        SELECT t.oid, typarray, nspname, typname, CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod) END, enumlabel
        FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace LEFT JOIN pg_enum ON enumtypid = t.oid
        WHERE typtype IN ('e', 'd') AND %s ORDER BY 1, enumsortorder"""
                .formatted(OF_USERS))) {
      UserType type =
          types.computeIfAbsent(
              row.get(0), oid -> new UserType(row.subList(2, 4), new ArrayList<>(), row.get(4)));
      types.put(row.get(1), type);
      if (type.base().isEmpty()) {
        type.labels().add(row.get(5));
      }
    }
  }

  private static boolean isTrue(String text) {
    return text.equals("t");
  }
}
