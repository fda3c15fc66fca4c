package dev.consort.engine.tables;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.sql.TableNames;
import java.util.List;
import java.util.Locale;

/**
 * A column of a user's table.
 *
 * @param type as its table declares it
 * @param builtIn the built-in type under any domains, or the empty text for enums and the like
 * @param version changes when the column is altered, even if it is altered back
 */
record TableColumn(
    String name, String type, String typeId, String builtIn, String version, boolean isVirtual) {
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed(number, base) AS (
        SELECT attnum, atttypid FROM pg_attribute
        WHERE attrelid = %1$s AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT number, (SELECT typbasetype FROM pg_type WHERE oid = base) FROM typed WHERE base <> 0)
      SELECT attname, format_type(atttypid, atttypmod), atttypid,
        CASE WHEN typnamespace = 'pg_catalog'::regnamespace THEN format_type(base, -1) END,
        a.xmin, attgenerated = 'v'
      FROM typed JOIN pg_attribute a ON attrelid = %1$s AND attnum = number,
        LATERAL (SELECT typnamespace FROM pg_type WHERE oid = base AND typtype <> 'd' LIMIT 1) t
      ORDER BY number""";

  static List<TableColumn> of(SourceDatabase database, String tableId) {
    return database.rows(COLUMNS.formatted(tableId)).stream()
        .map(
            row ->
                new TableColumn(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    row.get(3),
                    row.get(4),
                    row.get(5).equals("t")))
        .toList();
  }

  /** The column of exactly this name, or else the one that differs in case and punctuation. */
  static TableColumn named(String wanted, List<TableColumn> columns, String table) {
    List<TableColumn> exact = columns.stream().filter(each -> each.name.equals(wanted)).toList();
    List<TableColumn> found =
        exact.isEmpty()
            ? columns.stream().filter(each -> letters(each.name).equals(letters(wanted))).toList()
            : exact;
    if (found.size() > 1) {
      throw Problem.of(
              Problem.Category.NAME,
              "`%s` could be the column `%s` or `%s` of %s"
                  .formatted(wanted, found.get(0).name, found.get(1).name, table))
          .withHelp("name one exactly, with `at \"" + found.get(0).name + "\"` after the type")
          .exception();
    }
    if (found.isEmpty()) {
      List<String> names = columns.stream().map(TableColumn::name).toList();
      throw Problem.of(Problem.Category.NAME, table + " has no column `" + wanted + "`")
          .withHelp(
              Spelling.didYouMean(wanted, names, "its columns are " + String.join(", ", names)))
          .exception();
    }
    return found.get(0);
  }

  /**
   * The type that its values are converted from: an array of users' types is one of their texts.
   */
  String readAs() {
    return builtIn.isEmpty() && type.endsWith("[]") ? "[]" : builtIn;
  }

  String quoted() {
    return TableNames.quote(name);
  }

  boolean isBuiltIn() {
    return !builtIn.isEmpty();
  }

  /** A log never depends on a user's type, so that the type can be altered and dropped. */
  String loggedType() {
    return isBuiltIn() ? builtIn : "text";
  }

  private static String letters(String name) {
    String letters = name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    return letters.isEmpty() ? name : letters;
  }
}
