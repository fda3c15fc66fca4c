package dev.consort.engine.tables;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.values.Domain;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The columns of a table, each in the type that Consort has for it. */
public final class TableDescription {
  /**
   * A column's type is followed through domains and at most one array. Then come whether there was
   * an array, whether the type is built in, its two names, whether it is an enum, its labels, and
   * the collation.
   */
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed(number, id, modifier, arrays, step) AS (
        SELECT attnum, atttypid, atttypmod, 0, 0 FROM pg_attribute
        WHERE attrelid = %1$s AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT number, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, arrays + CAST(typtype <> 'd' AS integer), step + 1
        FROM typed JOIN pg_type t ON t.oid = id
        WHERE typtype = 'd' OR (arrays = 0 AND t.oid = (SELECT typarray FROM pg_type e WHERE e.oid = t.typelem)))
      SELECT DISTINCT ON (number) attname, arrays > 0, nspname = 'pg_catalog', format_type(id, modifier),
        CASE WHEN nspname IN ('public', 'pg_catalog') THEN '' ELSE quote_ident(nspname) || '.' END || quote_ident(typname),
        typtype = 'e', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = id ORDER BY enumsortorder),
        CASE collname WHEN 'default' THEN (SELECT coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', CAST(datcollate AS text))
          FROM pg_database d WHERE datname = current_database()) ELSE CAST(collname AS text) END,
        NOT collisdeterministic
      FROM typed JOIN pg_attribute a ON attrelid = %1$s AND attnum = number JOIN pg_type t ON t.oid = id
        JOIN pg_namespace n ON n.oid = typnamespace LEFT JOIN pg_collation c ON c.oid = attcollation
      ORDER BY number, step DESC""";

  /** A key that may be deferred does not always hold, so PostgreSQL does not group by it either. */
  private static final String PRIMARY_KEY =
      """
      SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE conrelid = %s AND contype = 'p' AND NOT condeferrable ORDER BY attnum""";

  private static final Pattern BY_CODE_POINT =
      Pattern.compile("(?i)|c|posix|c\\.utf-?8|ucs_basic|pg_c_utf8|pg_unicode_fast");

  private TableDescription() {}

  /**
   * In the table's order.
   *
   * @param keepsCollations false where the settings say that all text is ordered by code point
   */
  public static List<Column> columns(SourceTable table, String zone, boolean keepsCollations) {
    var names = new TypeNames(zone, Map.of());
    return table.call(() -> table.database().rows(COLUMNS.formatted(table.id()))).stream()
        .map(
            row -> {
              boolean isArray = row.get(1).equals("t");
              Column plain = plain(row, names);
              if (isArray && DeclaredType.isChar(plain.declared())) {
                plain = new Column(plain.name(), Type.foreign(row.get(4)));
              }
              String collation = row.get(7);
              DeclaredType declared = plain.declared();
              if (keepsCollations
                  && plain.type().equals(Type.TEXT)
                  && !BY_CODE_POINT.matcher(collation).matches()) {
                declared =
                    Objects.requireNonNullElse(declared, DeclaredType.of(DeclaredType.Form.TEXT, 0))
                        .collated(collation);
              }
              return new Column(
                  plain.name(), isArray ? plain.type().array() : plain.type(), declared);
            })
        .toList();
  }

  /** The names of its primary key's columns, if it has one. */
  public static List<String> primaryKey(SourceTable table) {
    return table.call(() -> table.database().rows(PRIMARY_KEY.formatted(table.id()))).stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** The column, were it no array. */
  private static Column plain(List<String> row, TypeNames names) {
    String name = row.get(0);
    Column foreign = new Column(name, Type.foreign(row.get(4)));
    if (row.get(5).equals("t")) {
      List<?> labels = (List<?>) Domain.of(Type.TEXT.array()).parse(row.get(6));
      return new Column(
          name, Type.enumOf(row.get(4), labels.stream().map(String::valueOf).toList()));
    } else if (!row.get(2).equals("t") || row.get(8).equals("t")) {
      // Under a collation that is not deterministic, not even equality is Consort's.
      return foreign;
    }
    // A limit on the places of a second, or on an interval's fields, has been met already.
    String written =
        row.get(3)
            .replaceFirst("^(time\\w*)\\(\\d\\)", "$1")
            .replaceFirst("^interval.*", "interval");
    return names
        .column(name, written)
        .orElse(written.startsWith("numeric") ? new Column(name, Type.NUMERIC) : foreign);
  }
}
