package dev.consort.engine.postgres;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.TableNames;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * The schema that holds a project. A transaction enters it by locking an empty table: readers share
 * that lock with everyone, and writers queue for it. The lock comes before the snapshot, so a
 * writer sees all that the one before it did.
 */
record ProjectSchema(String name, String project) {
  private static final String OWNER = Entries.OWN + "project";
  private static final int LONGEST_NAME = 63;

  /** The unlogged ones are scratch, or the logs of captures, which look after their own. */
  private static final String HIDDEN_TABLES =
      """
      SELECT objid FROM pg_depend
      WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace(%s)
        AND classid = 'pg_class'::regclass AND (
          SELECT relkind = 'r' AND relpersistence = 'p' AND relname ~ '[$#]' FROM pg_class WHERE oid = objid)""";

  /** Only a grant on a column names a role for certain: no default and no ALL TABLES makes one. */
  private static final String READERS =
      """
      SELECT DISTINCT grantee FROM pg_attribute, aclexplode(attacl)
      WHERE attrelid = to_regclass(%s) AND privilege_type = 'SELECT'""";

  ProjectSchema {
    if (name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      throw Problem.of(Problem.Category.SETTINGS, "a schema's name must have 1 to 63 bytes")
          .exception();
    }
  }

  /** The name that SQL gives to an unquoted identifier, as dashboards will write it. */
  static String folded(String identifier) {
    var folded = new StringBuilder();
    identifier
        .chars()
        .forEach(unit -> folded.append((char) (unit < 128 ? Character.toLowerCase(unit) : unit)));
    return TableNames.quote(PostgresScalars.storable(folded.toString()));
  }

  String quoted() {
    return folded(name);
  }

  String qualify(String object) {
    return quoted() + "." + TableNames.quote(object);
  }

  String catalog() {
    return qualify("#catalog");
  }

  /** Begins a transaction. A writer creates the schema if need be; a reader may find nothing. */
  Entries enter(PostgresEngine.Link link, boolean writes, PostgresScalars scalars) {
    Session session = link.session();
    Entries entries = lockOrCreate(link, writes, scalars);
    if (writes && !entries.hasChanged(OWNER) && protectAll(session)) {
      // A leak is closed even if the command then fails, or finds nothing to commit.
      session.execute("COMMIT");
      return lockOrCreate(link, true, scalars);
    }
    return entries;
  }

  private Entries lockOrCreate(PostgresEngine.Link link, boolean writes, PostgresScalars scalars) {
    Session session = link.session();
    Optional<Entries> found = lock(link, writes);
    if (found.isEmpty() && writes) {
      // There is no table to queue on yet.
      String key = "hashtextextended(" + Session.parameter("consort " + quoted()) + ", 0)";
      session.texts("SELECT pg_advisory_lock(" + key + ")");
      session.rollback();
      found = lock(link, true);
      session.texts("SELECT pg_advisory_xact_lock(" + key + "), pg_advisory_unlock(" + key + ")");
      if (found.isEmpty()) {
        return create(session, scalars);
      }
    }
    Entries entries = found.orElseGet(() -> Entries.none(session, catalog()));
    String owner = entries.get(OWNER).orElse(project);
    if (writes && !owner.equals(project)) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the schema `%s` holds the project `%s`, and this is `%s`"
                  .formatted(name, owner, project))
          .withHelp(
              "choose another `schema`; or, if the project was renamed, run: UPDATE %s SET value = %s WHERE key = '%s'"
                  .formatted(catalog(), scalars.quote(project), OWNER))
          .exception();
    }
    return entries;
  }

  /** Whether a reader, or {@code pg_dump}, may still be looking at an earlier version. */
  boolean hasReaders(Session session) {
    return session
            .integers(
                "SELECT count(*) FROM pg_locks WHERE mode = 'AccessShareLock' AND relation = CAST("
                    + Session.parameter(qualify("#lock"))
                    + " AS regclass)")[0]
        > 0;
  }

  /** Protects the tables that a transaction made. Each took a serial, unless the schema is new. */
  void beforeCommit(Session session, Entries entries) {
    if (entries.hasChanged(Entries.SERIAL) || entries.hasChanged(OWNER)) {
      protectAll(session);
    }
  }

  /** Leaves a table to its owner, and to the roles that may read the whole project. */
  void protect(Session session, String table) {
    protectEach(session, "SELECT CAST(to_regclass(" + Session.parameter(table) + ") AS oid)");
  }

  private boolean protectAll(Session session) {
    return protectEach(session, HIDDEN_TABLES.formatted(Session.parameter(quoted())));
  }

  /** Returns whether any privilege had to change. */
  private boolean protectEach(Session session, String tables) {
    String readers = READERS.formatted(Session.parameter(catalog()));
    List<String> corrections = session.column(TablePrivileges.corrections(tables, readers));
    corrections.forEach(session::enqueue);
    return !corrections.isEmpty();
  }

  private Optional<Entries> lock(PostgresEngine.Link link, boolean writes) {
    Session session = link.session();
    session.enqueue(
        "LOCK " + qualify("#lock") + " IN " + (writes ? "EXCLUSIVE" : "ACCESS SHARE") + " MODE");
    try {
      return Optional.of(
          Entries.read(session, catalog(), writes ? link.usualKeys() : new HashSet<>()));
    } catch (ConsortException failure) {
      String state = PostgresProblems.state(failure.getCause());
      if (!writes && state.equals(PostgresProblems.INSUFFICIENT_PRIVILEGE)) {
        throw failure
            .problems()
            .get(0)
            .withHelp(
                "to let a role read the whole project, give it USAGE on the schema, run `GRANT SELECT (key) ON %s TO ROLE`, and sync"
                    .formatted(catalog()))
            .exception();
      }
      if (!state.equals(PostgresProblems.UNDEFINED_TABLE)
          && !state.equals(PostgresProblems.UNDEFINED_SCHEMA)) {
        throw failure;
      }
      session.rollback();
      return Optional.empty();
    }
  }

  private Entries create(Session session, PostgresScalars scalars) {
    String schema = "to_regnamespace(" + Session.parameter(quoted()) + ")";
    List<String> others =
        session.column(
            """
            SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
            WHERE refclassid = 'pg_namespace'::regclass AND deptype = 'n' AND refobjid = %s
            ORDER BY 1 LIMIT 3"""
                .formatted(schema));
    if (!others.isEmpty()) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the schema `" + name + "` is not Consort's: it holds " + String.join(", ", others))
          .withHelp("set `schema` to one that is empty, or that does not exist yet")
          .exception();
    }
    if (session.integers("SELECT count(" + schema + ")")[0] == 0) {
      session.enqueue("CREATE SCHEMA " + quoted());
    }
    session.enqueue("CREATE TABLE " + qualify("#lock") + " ()");
    session.enqueue(
        "CREATE TABLE "
            + catalog()
            + " (key text COLLATE \"C\" PRIMARY KEY, value text NOT NULL) WITH (fillfactor = 50)");
    session.enqueue(scalars.helper());
    Entries entries = Entries.read(session, catalog(), new HashSet<>());
    entries.put(OWNER, project);
    return entries;
  }
}
