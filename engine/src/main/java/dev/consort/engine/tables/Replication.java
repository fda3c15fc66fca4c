package dev.consort.engine.tables;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.sql.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The server, publication and slot through which one database's tables are followed. */
public final class Replication {
  private static final String SERVER =
      """
      SELECT current_setting('wal_level') = 'logical', pg_is_in_recovery(), quote_ident(rolname),
        rolsuper OR rolreplication OR pg_has_role(rds, 'MEMBER'), rds IS NOT NULL,
        current_setting('max_slot_wal_keep_size') = '-1',
        CASE WHEN NOT pg_is_in_recovery() THEN concat_ws(' ',
          (pg_control_system()).system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8)) END
      FROM pg_roles, to_regrole('rds_replication') rds WHERE rolname = current_user""";

  /**
   * What a project's slot and publication are called. One that it does not own is an
   * administrator's, and is never made, altered or dropped.
   */
  public record Names(String slot, boolean ownsSlot, String publication, boolean ownsPublication) {}

  private final SourceDatabase database;
  private final Names names;
  private final List<ReplicatedTable> tables;
  private final List<String> server;
  private final PublishedTables publication;
  private final KeyGuard guard;
  private final List<Family.Member> lacking;
  private final List<String> coverages;

  private Replication(
      Names names, List<ReplicatedTable> tables, Optional<ReplicationSlot.SlotState> slot) {
    this.database = tables.get(0).table().database();
    this.names = names;
    this.tables = tables;
    this.server = database.rows(SERVER).get(0);
    this.publication = new PublishedTables(database, names.publication());
    this.guard = new KeyGuard(database);
    this.lacking = lacking(publication);
    this.coverages =
        tables.stream().map(table -> Digests.of(lineage() + publication.coverage(table))).toList();
    if (server.get(1).equals("t")) {
      throw Problem.of(Problem.Category.UNSUPPORTED, "replication cannot follow a standby")
          .withHelp("name the primary in `database`, or leave `capture` out")
          .exception();
    }
    List<Problem> problems = new ArrayList<>();
    checkServer(problems);
    checkPublication(problems);
    checkSlot(slot, problems);
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }

  /** Looks at what is installed, and fails with the statements to run if that cannot be enough. */
  public static Replication inspect(
      Names names, List<ReplicatedTable> tables, Optional<ReplicationSlot.SlotState> slot) {
    return tables.get(0).table().call(() -> new Replication(names, tables, slot));
  }

  /** Whether the publication sends all that it should, and nothing more if it is the project's. */
  public boolean isPublished() {
    return publication.exists() && lacking.isEmpty() && strays().isEmpty() && !installsGuard();
  }

  /** A position means something only under the same: it changes with a failover or a restore. */
  public String lineage() {
    return Digests.of(String.join(" ", server.get(6), names.slot(), publication.id()))
        .substring(0, 16);
  }

  /** For each table, a text that changes whenever some of its changes may have gone unsent. */
  public List<String> coverages() {
    return coverages;
  }

  /** A note for a role that publishes tables, and cannot guard their keys. */
  public Optional<String> missingGuard() {
    if (!names.ownsPublication() || guard.isInstalled() || guard.mayInstall()) {
      return Optional.empty();
    }
    return Optional.of(
        "if a migration drops a replicated table's key, its updates fail until Consort next reads it;"
            + " to prevent that, as a superuser in that database, run: "
            + guard.installation());
  }

  /** Mends the project's publication. Gives the names of the tables that it adds. */
  public List<String> publish() {
    waitLongerThanAutovacuum(database);
    if (installsGuard()) {
      database.defer(guard.installation());
    }
    if (!strays().isEmpty()) {
      database.defer(PublishedTables.dropping(names.publication(), strays()));
    }
    var trimmed = new PublishedTables(database, names.publication());
    List<Family.Member> added = lacking(trimmed);
    if (!trimmed.exists() || !added.isEmpty()) {
      database.defer(trimmed.adding(added, serverVersion()));
    }
    return added.stream().map(Family.Member::name).toList();
  }

  /** The tables in the project's publication whose updates now fail for being there. */
  public static List<String> endangered(SourceDatabase database, Names names) {
    return names.ownsPublication()
        ? PublishedTables.endangered(database, names.publication())
        : List.of();
  }

  /** Takes tables out of the project's publication. */
  public static void withdraw(SourceDatabase database, Names names, List<String> tables) {
    if (!tables.isEmpty()) {
      waitLongerThanAutovacuum(database);
      database.defer(PublishedTables.dropping(names.publication(), tables));
    }
  }

  /**
   * Drops the project's publication, unless another role made it, and the guard with the last one.
   * Gives a phrase for each thing that it drops.
   */
  public static List<String> unpublish(SourceDatabase database, Names names) {
    List<String> dropped = new ArrayList<>();
    if (names.ownsPublication() && new PublishedTables(database, names.publication()).isOwned()) {
      database.defer("DROP PUBLICATION " + TableNames.quote(names.publication()));
      dropped.add("the publication " + names.publication());
    }
    if (names.ownsPublication() && new KeyGuard(database).removeIfUnused()) {
      dropped.add("the guard " + KeyGuard.NAME);
    }
    return dropped;
  }

  /** No writer queues behind a publication's locks, and a vacuum yields only after a second. */
  private static void waitLongerThanAutovacuum(SourceDatabase database) {
    database.defer("SET LOCAL lock_timeout = '1500ms'");
  }

  private List<Family.Member> lacking(PublishedTables from) {
    return tables.stream().flatMap(table -> from.lacking(table).stream()).distinct().toList();
  }

  private List<String> strays() {
    return names.ownsPublication() && publication.isOwned()
        ? publication.strays(tables)
        : List.of();
  }

  private int serverVersion() {
    return tables.get(0).family().serverVersion();
  }

  private void checkServer(List<Problem> problems) {
    if (!server.get(0).equals("t")) {
      problems.add(
          problem(
              "replication needs a server with `wal_level = logical`",
              "as a superuser, run this and then restart PostgreSQL: ALTER SYSTEM SET wal_level = logical"));
    }
    if (!server.get(3).equals("t")) {
      String granting =
          server.get(4).equals("t") ? "GRANT rds_replication TO %s" : "ALTER ROLE %s REPLICATION";
      problems.add(
          problem(
              "the role " + server.get(2) + " may not use replication",
              "as a superuser, run: " + granting.formatted(server.get(2))));
    }
  }

  private boolean installsGuard() {
    return names.ownsPublication() && !guard.isInstalled() && guard.mayInstall();
  }

  private void checkPublication(List<Problem> problems) {
    boolean mayMend = names.ownsPublication() && publication.mayAdd(lacking);
    if (!mayMend && (!publication.exists() || !lacking.isEmpty())) {
      String fault =
          publication.exists() ? "does not send " + lacking.get(0).name() : "does not exist";
      problems.add(
          problem(
              "the publication `%s` %s%s"
                  .formatted(
                      names.publication(),
                      fault,
                      names.ownsPublication() ? ", and this role may not change that" : ""),
              "as a superuser, or the owner of the database and the tables, run: "
                  + publication.adding(lacking, serverVersion())));
    }
  }

  private void checkSlot(Optional<ReplicationSlot.SlotState> slot, List<Problem> problems) {
    if (slot.filter(ReplicationSlot.SlotState::isWhole).isPresent()) {
      return;
    }
    if (!names.ownsSlot()) {
      String dropping = slot.isEmpty() ? "" : "SELECT pg_drop_replication_slot('%1$s'); ";
      problems.add(
          problem(
              "the slot `%s` %s"
                  .formatted(names.slot(), slot.isEmpty() ? "does not exist" : "has lost its log"),
              ("in that database, run: "
                      + dropping
                      + "SELECT pg_create_logical_replication_slot('%1$s', 'pgoutput')")
                  .formatted(names.slot())));
    } else if (server.get(5).equals("t")) {
      problems.add(
          problem(
              "no slot is made while `max_slot_wal_keep_size` is unlimited, since it could fill the server's disk",
              "as a superuser, with a size that the disk can spare, run: ALTER SYSTEM SET max_slot_wal_keep_size = '10GB'; SELECT pg_reload_conf()"));
    }
  }

  private static Problem problem(String message, String help) {
    return Problem.of(Problem.Category.DATABASE, message).withHelp(help);
  }
}
