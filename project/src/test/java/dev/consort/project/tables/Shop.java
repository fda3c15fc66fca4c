package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Status;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** An application's database with a table of orders, and a project that reads it as `role`. */
final class Shop implements AutoCloseable {
  static final String PASSWORD = "s3cret'word";
  static final String CAPTURED = "capture = \"triggers\"";
  static final String REPLICATED = "capture = \"replication\"";
  static final String ORDERS = "CREATE TABLE orders (id int PRIMARY KEY, item text)";

  /** Where the project keeps its state. */
  enum Home {
    SAME_DATABASE,
    OTHER_DATABASE,
    EMBEDDED,
    MEMORY
  }

  final PostgresCluster cluster;
  final String database;
  final String role;
  final String owner;
  final Path folder;
  private final Home home;
  private final List<AutoCloseable> opened = new ArrayList<>();
  private Connection admin;
  private final Settings settings;
  Project project;

  /** On a server that allows replication, with a role that may use it. */
  static Shop logical(Path folder, Home home) throws SQLException {
    var shop = new Shop(folder, home, PostgresCluster.logical());
    shop.sql("ALTER ROLE " + shop.role + " REPLICATION");
    return shop;
  }

  Shop(Path folder, Home home) throws SQLException {
    this(folder, home, PostgresCluster.shared());
  }

  Shop(Path folder, Home home, PostgresCluster cluster) throws SQLException {
    this.cluster = cluster;
    database = cluster.createDatabase();
    role = database + "_reader";
    owner = database + "_app";
    this.folder = folder;
    this.home = home;
    admin = connect();
    sql(
        """
        CREATE ROLE %1$s LOGIN PASSWORD '%3$s'; CREATE ROLE %2$s;
        CREATE SCHEMA consort AUTHORIZATION %1$s; GRANT CREATE ON DATABASE %4$s TO %1$s;
        GRANT ALL ON SCHEMA public TO %2$s"""
            .formatted(role, owner, PASSWORD.replace("'", "''"), database));
    settings =
        Settings.DEFAULT.with(
            switch (home) {
              case SAME_DATABASE -> url(database);
              case OTHER_DATABASE -> cluster.url("postgres");
              case EMBEDDED -> "";
              case MEMORY -> "memory";
            },
            home == Home.OTHER_DATABASE ? database : null);
    project = Project.open(folder, settings);
  }

  /** Creates tables of the application, whose role the project's is a member of. */
  Shop owning(String statements) {
    sql("GRANT " + owner + " TO " + role);
    return creating(statements);
  }

  Shop creating(String statements) {
    sql("SET ROLE " + owner + "; " + statements + "; RESET ROLE");
    return this;
  }

  String url(String name) {
    return "postgresql://%s:%s@127.0.0.1:%s/%s".formatted(role, PASSWORD, cluster.port(), name);
  }

  /** Declares the source `orders`, with a rule over it. */
  Shop declaring(String... options) throws IOException {
    return rules(
        source("orders(id: int, item: text)", "orders", options)
            + "relation sold(item: text).\nsold(I) :- orders(_, I).\n");
  }

  String source(String declaration, String table, String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    if (home != Home.SAME_DATABASE) {
      all.add("database = \"" + url(database) + "\"");
    }
    return "source %s from table \"%s\"%s.\n"
        .formatted(
            declaration, table, all.isEmpty() ? "" : " with (" + String.join(", ", all) + ")");
  }

  Shop rules(String text) throws IOException {
    Files.writeString(folder.resolve("rules.dl"), text);
    return this;
  }

  /** As the next command would: with nothing remembered. */
  void reopen() {
    project.close();
    project = Project.open(folder, settings);
  }

  Report refresh() {
    return project.refresh(WriteOptions.of(Strategy.INCREMENTAL));
  }

  /** Refreshes, checks the result against the table, and says whether all of that was read. */
  boolean refreshReadsAll() {
    List<String> activities = new ArrayList<>();
    project.refresh(WriteOptions.of(Strategy.INCREMENTAL).reportingTo(activities::add));
    assertCurrent();
    return activities.stream().anyMatch(activity -> activity.startsWith("reading public."));
  }

  void assertCurrent() {
    assertThat(rows("orders"))
        .containsExactlyInAnyOrderElementsOf(
            sql("SELECT format('[%s, %s]', id, coalesce(item::text, 'null')) FROM public.orders"));
    assertThat(rows("sold"))
        .containsExactlyInAnyOrderElementsOf(
            sql("SELECT DISTINCT format('[%s]', coalesce(item::text, 'null')) FROM public.orders"));
  }

  List<String> rows(String relation) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows(relation).stream().map(Object::toString).toList();
    }
  }

  /** The names of the triggers, functions and logs that captures have in the database. */
  List<String> installed() {
    return sql(
        """
        SELECT name FROM (SELECT tgname FROM pg_trigger UNION ALL SELECT proname FROM pg_proc
          UNION ALL SELECT relname FROM pg_class) s(name) WHERE name LIKE 'consort$%' ORDER BY 1""");
  }

  /** The name of the one capture's log and function, with their schema. */
  String log() {
    return sql("SELECT oid::regclass FROM pg_class WHERE relname LIKE 'consort$%'").get(0);
  }

  /** The names of the database's slots and publications. */
  List<String> replicationObjects() {
    return sql(
        """
        SELECT 'slot ' || slot_name FROM pg_replication_slots WHERE database = current_database()
        UNION ALL SELECT 'publication ' || pubname FROM pg_publication ORDER BY 1""");
  }

  List<String> published() {
    return sql("SELECT tablename FROM pg_publication_tables ORDER BY 1");
  }

  /** One column of the database's one slot. */
  String slot(String column) {
    return sql("SELECT "
            + column
            + " FROM pg_replication_slots WHERE database = current_database()")
        .get(0);
  }

  void dropSlots() {
    String slots = " FROM pg_replication_slots WHERE database = current_database()";
    eventually(() -> assertThat(sql("SELECT 1" + slots + " AND active")).isEmpty());
    sql("SELECT pg_drop_replication_slot(slot_name)" + slots);
  }

  /** What the status says of a source. */
  Status.Source status(String source) {
    return project.status().sources().stream()
        .filter(each -> each.name().equals(source))
        .findFirst()
        .orElseThrow();
  }

  /** Waits until an assertion holds. */
  static void eventually(Runnable assertion) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (true) {
      try {
        assertion.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(15));
      }
    }
  }

  /** After the server has been restarted. */
  void reconnect() throws SQLException {
    admin = connect();
  }

  /** Another connection as the superuser. */
  Connection connect() throws SQLException {
    Connection connection = cluster.connect(database);
    opened.add(connection);
    return connection;
  }

  List<String> sql(String sql) {
    return sql(admin, sql);
  }

  /** The first column of what a statement gives. */
  static List<String> sql(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      List<String> column = new ArrayList<>();
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        column.add(rows.getString(1));
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(sql + ": " + e.getMessage(), e);
    }
  }

  void awaitBlockedSession() throws InterruptedException {
    String waiting =
        "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
    for (int tries = 0; sql(waiting).isEmpty(); tries++) {
      assertThat(tries).as("tries at finding a blocked session").isLessThan(6_000);
      Thread.sleep(10);
    }
  }

  @Override
  public void close() throws Exception {
    sql("RESET ROLE");
    dropSlots();
    for (AutoCloseable each : opened) {
      each.close();
    }
    project.close();
  }
}
