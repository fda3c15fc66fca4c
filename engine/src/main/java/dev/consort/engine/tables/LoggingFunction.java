package dev.consort.engine.tables;

import dev.consort.engine.postgres.SourceDatabase;
import java.util.ArrayList;
import java.util.List;

/**
 * The function that all of a capture's triggers call.
 *
 * <p>It must not fail when a column or the log has been renamed, retyped or dropped. So it first
 * rehearses its insert on no rows, and gives up if that fails; {@link Capture} sees each such cause
 * in the catalogs. Catching errors of the real insert instead would lose changes to a full disk,
 * and spend a transaction id on every statement.
 */
record LoggingFunction(SourceTable table, Family family, String name) {
  private static final String GIVE_UP =
      "EXCEPTION WHEN syntax_error_or_access_rule_violation OR invalid_schema_name"
          + " OR data_exception THEN RETURN NULL;";

  /** Any other table that borrows the function can log nothing but a doubt. */
  private static final String BODY =
      """
      BEGIN
        IF %s THEN
      %s  ELSIF TG_LEVEL = 'ROW' THEN
      %s%s  END IF;
        RETURN NULL;
      END""";

  private static final String BY_EVENT =
      """
        ELSIF TG_OP = 'INSERT' THEN
      %s  ELSIF TG_OP = 'DELETE' THEN
      %s  ELSE
      %s""";

  /** The types come first: a cast of any other type could be its owner's code, run as ours. */
  private static final String BY_ROW =
      """
      BEGIN
        IF %1$s THEN RETURN NULL; END IF;
        %2$s SELECT 0, %4$s, TG_RELID WHERE false;
      %5$s END;
      IF TG_OP <> 'INSERT' THEN %2$s VALUES (-1, %3$s, TG_RELID); END IF;
      IF TG_OP <> 'DELETE' THEN %2$s VALUES (1, %4$s, TG_RELID); END IF;
      """;

  private static final String BY_STATEMENT =
      """
      BEGIN
        %1$s SELECT * FROM (%2$s) s WHERE false;
      %3$s END;
      %1$s %2$s;
      """;

  String definition() {
    boolean writesText = table.columns().stream().anyMatch(column -> !column.from().isBuiltIn());
    String body =
        BODY.formatted(
            isStranger(),
            BY_STATEMENT.formatted("INSERT INTO " + name + " (w)", "SELECT 0", GIVE_UP),
            byRow(),
            family.logsByStatement() ? byEvent() : "");
    return "CREATE OR REPLACE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp%s AS %s"
        .formatted(
            name,
            writesText ? " SET " + String.join(" SET ", SourceDatabase.TEXT_SETTINGS) : "",
            ColumnReading.SQL.quote(body));
  }

  /**
   * A new partition inherits the row trigger, and so needs nothing installed. Each row is logged
   * with its table, which {@link ChangeLog} checks far more cheaply than a trigger could.
   */
  private String isStranger() {
    return family.root().isPartitioned()
        ? "TG_LEVEL <> 'ROW'"
        : "TG_RELID <> ALL (" + family.ids() + ")";
  }

  private String byRow() {
    List<String> skips = new ArrayList<>();
    if (family.logsByStatement()) {
      skips.add("current_setting('session_replication_role') <> 'replica'");
    }
    for (ColumnReading each : table.columns()) {
      skips.add(
          "pg_typeof(NEW.%s)::oid <> %s".formatted(each.from().quoted(), each.from().typeId()));
    }
    return BY_ROW.formatted(
        String.join(" OR ", skips), insert(", origin"), fields("OLD"), fields("NEW"), GIVE_UP);
  }

  private String fields(String row) {
    return table.each(each -> row + "." + each.from().quoted() + "::" + each.from().loggedType());
  }

  private String byEvent() {
    String added = select(1, "added");
    String removed = select(-1, "removed");
    return BY_EVENT.formatted(
        byStatement(added), byStatement(removed), byStatement(removed + " UNION ALL " + added));
  }

  private String byStatement(String rows) {
    return BY_STATEMENT.formatted(insert(""), rows, GIVE_UP);
  }

  private String insert(String moreColumns) {
    return "INSERT INTO " + name + " (w, " + table.each(ColumnReading::alias) + moreColumns + ")";
  }

  private String select(int weight, String rows) {
    return "SELECT "
        + weight
        + ", "
        + table.each(each -> value(each.from()))
        + " FROM "
        + rows
        + " r";
  }

  /** A retyped column gives null, since its values may not fit the log. */
  private static String value(TableColumn column) {
    return column.isBuiltIn()
        ? "CASE WHEN pg_typeof(r.%1$s)::oid = %2$s THEN r.%1$s END"
            .formatted(column.quoted(), column.typeId())
        : "r." + column.quoted() + "::text";
  }
}
