package dev.consort.engine.tables;

import static dev.consort.engine.postgres.SourceDatabase.parameter;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.postgres.TablePrivileges;
import dev.consort.engine.sql.TableNames;
import java.util.List;
import java.util.Optional;

/**
 * The log, function and triggers that capture one table's changes, as one snapshot sees them.
 *
 * <p>Whatever can change rows unlogged leaves a new row version in PostgreSQL's catalogs, even if
 * it is undone again. Those versions are digested twice. The <em>seal</em>, kept as the function's
 * comment, covers what the logging rests on: if it differs, the capture is installed anew. The
 * {@link #version} also covers {@code TRUNCATE}, rewrites and partitions that come and go, which
 * call only for a comparison.
 */
public final class Capture {
  private static final String INSTALLED =
      """
      SELECT coalesce(p.oid, 0), obj_description(p.oid, 'pg_proc'), concat_ws(' ',
        n.xmin, p.oid, p.xmin, l.oid, l.xmin, current_setting('lc_monetary'),
        (SELECT string_agg(xmin::text, ' ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = l.oid),
        has_table_privilege(proowner, l.oid, 'INSERT'), has_schema_privilege(proowner, n.oid, 'USAGE')%3$s)
      FROM pg_namespace n LEFT JOIN pg_proc p ON pronamespace = n.oid AND proname = %2$s
        LEFT JOIN pg_class l ON relnamespace = n.oid AND relname = %2$s
      WHERE n.oid = to_regnamespace(%1$s)""";

  /** Renaming an enum's value, or altering a composite type, changes the text of stored rows. */
  static final String USERS_TYPES =
      """
      , (SELECT sum(xmin::text::bigint) FROM pg_enum), (SELECT sum(a.xmin::text::bigint)
        FROM pg_class c JOIN pg_attribute a ON attrelid = c.oid WHERE relkind = 'c')""";

  private static final String SCHEMA_COMMENT = "Made by Consort for the logs of captured tables";

  private static final String EMPTY_SCHEMA =
      """
      SELECT 1 FROM pg_namespace n
      WHERE oid = to_regnamespace(%s) AND obj_description(oid, 'pg_namespace') = %s AND NOT EXISTS (
        SELECT FROM pg_depend WHERE refclassid = n.tableoid AND refobjid = n.oid AND deptype = 'n')""";

  /**
   * What a capture's function and log are both called. Its triggers' names start the same.
   *
   * @param schema as the {@code schema} setting spells it
   */
  public record Name(String schema, String object) {
    /** A name that tells the source, and differs for each {@code reader} of the same table. */
    public static Name of(String schema, String source, String reader) {
      String plain = source.replaceAll("[^a-z0-9_]", "_");
      return new Name(
          schema,
          "consort$%s$%s"
              .formatted(
                  plain.substring(0, Math.min(24, plain.length())),
                  Digests.of(source + "\0" + reader).substring(0, 10)));
    }

    String qualified() {
      return SourceDatabase.schema(schema) + "." + TableNames.quote(object);
    }
  }

  private final SourceTable table;
  private final Name name;
  private final Family family;
  private final String function;
  private final boolean hasSchema;
  private final Triggers triggers;
  private final String storedSeal;
  private final String seal;

  private Capture(SourceTable table, Name name, Family family) {
    this.table = table;
    this.name = name;
    this.family = family;
    this.function = new LoggingFunction(table, family, name.qualified()).definition();
    boolean hasUsersTypes = table.columns().stream().anyMatch(each -> !each.from().isBuiltIn());
    List<List<String>> found =
        table
            .database()
            .rows(
                INSTALLED.formatted(
                    parameter(SourceDatabase.schema(name.schema())),
                    parameter(name.object()),
                    hasUsersTypes ? USERS_TYPES : ""));
    this.hasSchema = !found.isEmpty();
    List<String> installed = hasSchema ? found.get(0) : List.of("0", "", "");
    this.triggers = Triggers.of(table, family, name.object(), installed.get(0));
    this.storedSeal = installed.get(1);
    this.seal =
        Digests.of(
            String.join(
                "\0",
                function,
                installed.get(2),
                triggers.shape(),
                table.each(column -> column.from().version())));
  }

  /** Looks at what is installed, and fails if the table cannot be captured. */
  public static Capture inspect(SourceTable table, Name name) {
    return table.call(
        () -> {
          if (table.columns().stream().anyMatch(column -> column.from().isVirtual())) {
            throw Problem.of(
                    Problem.Category.UNSUPPORTED,
                    "triggers cannot capture a virtual column of " + table.name())
                .exception();
          }
          var capture = new Capture(table, name, Family.of(table));
          capture.family.requireTables("triggers");
          if (!capture.isInstalled()) {
            capture.family.requireTriggerPrivilege();
          }
          return capture;
        });
  }

  /** Dropping the function takes its triggers along, even off tables of other owners. */
  public static void remove(SourceDatabase database, Name name) {
    database.defer("DROP FUNCTION IF EXISTS " + name.qualified() + "() CASCADE");
    database.defer("DROP TABLE IF EXISTS " + name.qualified());
  }

  /** Drops a schema that was made for captures, once nothing is left in it. */
  public static boolean removeSchema(SourceDatabase database, Name name) {
    String schema = SourceDatabase.schema(name.schema());
    boolean isLeftOver =
        !database
            .rows(EMPTY_SCHEMA.formatted(parameter(schema), parameter(SCHEMA_COMMENT)))
            .isEmpty();
    if (isLeftOver) {
      database.defer("DROP SCHEMA " + schema);
    }
    return isLeftOver;
  }

  /** Whether its function or its log is there. */
  public static boolean exists(SourceDatabase database, Name name) {
    String either = "SELECT to_regclass(%s) IS NOT NULL OR to_regproc(%1$s) IS NOT NULL";
    return database.rows(either.formatted(parameter(name.qualified()))).get(0).get(0).equals("t");
  }

  /** Has a watch notice both what is logged and what could keep a change from the log. */
  public void addTo(TableWatch.Subjects watched) {
    watched.add(table, family);
    watched.addLog(name.qualified());
  }

  /** Whether all is in place that this role can put there. */
  public boolean isInstalled() {
    return seal.equals(storedSeal) && !(family.isOwned() && ownersStatement().isPresent());
  }

  /** What the table's owner must run before the log can be relied on. */
  public Optional<String> ownersStatement() {
    return triggers.ownersStatement();
  }

  /** Stays the same only while every change is logged. */
  public String version() {
    return Digests.of(
        seal
            + triggers.found()
            + family.members().stream()
                .map(each -> each.attachment() + "/" + each.storage())
                .toList());
  }

  public ChangeLog log() {
    return table.call(() -> new ChangeLog(table, family, name.qualified()));
  }

  /** Once this commits, every write that a later snapshot cannot see yet is logged. */
  public void install() {
    SourceDatabase database = table.database();
    String object = name.qualified();
    if (!hasSchema) {
      String schema = SourceDatabase.schema(name.schema());
      database.defer("CREATE SCHEMA " + schema);
      database.defer("COMMENT ON SCHEMA " + schema + " IS '" + SCHEMA_COMMENT + "'");
    }
    if (triggers.hasStrays()) {
      remove(database, name);
    }
    database.defer(function);
    database.defer("ALTER FUNCTION " + object + "() OWNER TO CURRENT_USER");
    // Whoever adds a partition copies the row trigger, and must be allowed to call its function.
    database.defer(
        (family.root().isPartitioned()
                ? "GRANT ALL ON FUNCTION %s() TO PUBLIC"
                : "REVOKE ALL ON FUNCTION %s() FROM PUBLIC")
            .formatted(object));
    table.run(
        () -> {
          // Writers lock the table and then the log, so this does too.
          triggers.creation(object).forEach(database::defer);
          database.defer("DROP TABLE IF EXISTS " + object);
          database.defer(ChangeLog.definition(table, object));
          String log = "SELECT CAST(to_regclass(" + parameter(object) + ") AS oid)";
          database
              .rows(TablePrivileges.corrections(log, TablePrivileges.NOBODY))
              .forEach(revocation -> database.defer(revocation.get(0)));
          String newSeal = new Capture(table, name, family).seal;
          database.defer("COMMENT ON FUNCTION " + object + "() IS '" + newSeal + "'");
        });
  }
}
