package dev.consort.engine.tables;

import dev.consort.engine.postgres.SourceDatabase;
import java.util.List;

/**
 * The event triggers that take a table out of Consort's publications in the very transaction that
 * takes its replica identity away. PostgreSQL would otherwise refuse the table's updates until a
 * Consort ran. One guard serves all the projects that follow a database.
 *
 * <p>It runs inside any role's migration, so only a superuser may own it, or its schema.
 */
final class KeyGuard {
  static final String NAME = "consort_key_guard";

  private static final String IS_CONSORTS = "pubname ~ '^consort_[0-9a-f]{12}$'";

  private static final String FACTS =
      """
      SELECT (SELECT count(*) = 2 FROM pg_event_trigger
              WHERE evtname IN ('%1$s_alter', '%1$s_drop') AND evtenabled = 'A'),
             current_setting('is_superuser') = 'on',
             to_regnamespace('%1$s') IS NOT NULL,
             EXISTS (SELECT FROM pg_publication WHERE %2$s),
             EXISTS (SELECT FROM pg_depend
                     WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace('%1$s')
                       AND deptype = 'n' AND (classid, objid) NOT IN (
                         SELECT tableoid, oid FROM pg_proc WHERE proname = 'unpublish' AND pronargs = 0))"""
          .formatted(NAME, IS_CONSORTS);

  private static final String DISARMING =
      "DROP FUNCTION IF EXISTS " + NAME + ".unpublish() CASCADE";

  private static final String REMOVAL = DISARMING + "; DROP SCHEMA IF EXISTS " + NAME;

  /**
   * Altering a publication fires it again, so it looks anew each time. It neither fails a migration
   * nor holds one up for much longer than a vacuum takes to yield. A statement's timeout cannot be
   * told from a user's cancelling, and is not caught, so it stops waiting before that.
   */
  private static final String CREATION =
      """
      CREATE SCHEMA %1$s;
      CREATE FUNCTION %1$s.unpublish() RETURNS event_trigger LANGUAGE plpgsql
      SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET lock_timeout = '1500ms' AS $$
      DECLARE lost record;
      BEGIN
      IF tg_event = 'sql_drop' THEN
        PERFORM FROM pg_event_trigger_dropped_objects() WHERE object_type = 'index' AND NOT is_temporary;
        IF NOT FOUND THEN RETURN; END IF;
      END IF;
      IF current_setting('statement_timeout')::interval BETWEEN '2ms' AND '3s' THEN
        PERFORM set_config('lock_timeout',
          (extract(epoch FROM current_setting('statement_timeout')::interval) * 500)::int::text, true);
      END IF;
      LOOP
        SELECT pubname, string_agg(name, ', ONLY ') AS tables INTO lost FROM (
      %2$s) keyless GROUP BY pubname LIMIT 1;
        EXIT WHEN NOT FOUND;
        RAISE NOTICE 'Consort stops following %%, which has no replica identity now', replace(lost.tables, ', ONLY ', ', ');
        EXECUTE format('ALTER PUBLICATION %%I DROP TABLE ONLY %%s', lost.pubname, lost.tables);
      END LOOP;
      EXCEPTION WHEN OTHERS THEN
        RAISE WARNING 'Consort could not unpublish a table that has no replica identity: %%', SQLERRM;
      END $$;
      CREATE EVENT TRIGGER %1$s_alter ON ddl_command_end
        WHEN TAG IN ('ALTER TABLE', 'CREATE PUBLICATION', 'ALTER PUBLICATION')
        EXECUTE FUNCTION %1$s.unpublish();
      CREATE EVENT TRIGGER %1$s_drop ON sql_drop EXECUTE FUNCTION %1$s.unpublish();
      ALTER EVENT TRIGGER %1$s_alter ENABLE ALWAYS;
      ALTER EVENT TRIGGER %1$s_drop ENABLE ALWAYS;"""
          .formatted(NAME, PublishedTables.endangeredWhere(IS_CONSORTS));

  private final SourceDatabase database;
  private final List<String> facts;

  KeyGuard(SourceDatabase database) {
    this.database = database;
    this.facts = database.rows(FACTS).get(0);
  }

  boolean isInstalled() {
    return facts.get(0).equals("t");
  }

  boolean mayInstall() {
    return isSuperuser() && !sharesSchema();
  }

  /**
   * The statements that make it, on one line. They reuse nothing of its name, which anyone could
   * have made.
   */
  String installation() {
    return (hasSchema() ? REMOVAL + "; " : "") + CREATION.replaceAll("\\s+", " ");
  }

  /** Removes it if this role may, and no publication is left to guard. Says whether it did. */
  boolean removeIfUnused() {
    boolean removes = isSuperuser() && hasSchema() && facts.get(3).equals("f");
    if (removes) {
      database.defer(sharesSchema() ? DISARMING : REMOVAL);
    }
    return removes;
  }

  private boolean isSuperuser() {
    return facts.get(1).equals("t");
  }

  /** Whether its schema holds someone else's objects, and so cannot be dropped. */
  private boolean sharesSchema() {
    return facts.get(4).equals("t");
  }

  private boolean hasSchema() {
    return facts.get(2).equals("t");
  }
}
