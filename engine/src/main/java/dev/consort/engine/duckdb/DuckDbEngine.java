package dev.consort.engine.duckdb;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.engine.scalars.DuckDbJavaCalls;
import dev.consort.engine.sql.Statements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * The file is opened when first needed, and read-only until the first write, so that many processes
 * can read it at once. A process that writes has it alone.
 */
public final class DuckDbEngine implements Engine {

  private static final long READERS_WAIT_MILLIS = 10_000;
  private static final Set<String> OPTIONS = Set.of("memory_limit", "threads");

  /** DuckDB's own lock keeps out other processes, but not this one. */
  private static final Set<Path> OPEN_FOR_WRITING = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Properties options;
  private final CommittedState state = new CommittedState();
  private final Sorting sorting = new Sorting();
  private final List<Connection> transactions = new ArrayList<>();
  private @Nullable DuckDBConnection connection;
  private boolean writable;
  private boolean expectsWrite;

  /** A recursive query cannot spill, so once memory has run out recursions go round by round. */
  private volatile boolean hasRunOutOfMemory;

  public DuckDbEngine(Engines.Address address) {
    this.file = file(address.folder()).toAbsolutePath().normalize();
    this.options = options(address.database());
  }

  /** The database in a project's folder of state. */
  public static Path file(Path folder) {
    return folder.resolve("consort.duckdb");
  }

  @Override
  public Traits traits() {
    return new Traits(hasRunOutOfMemory ? Set.of() : Set.of(Traits.Ability.CLOSURES), 1, 6, 250);
  }

  @Override
  public synchronized Transaction write() {
    claim();
    return begin(true);
  }

  @Override
  public synchronized Transaction read() {
    if (expectsWrite && Files.exists(file)) {
      claim();
    }
    return begin(false);
  }

  @Override
  public synchronized void expectWrite() {
    expectsWrite = true;
  }

  @Override
  public synchronized void scrub() {
    write().close();
    try {
      for (long waited = 0; !forgetEndedTransactions(); waited += 10) {
        if (waited >= READERS_WAIT_MILLIS) {
          throw Problem.of(Problem.Category.BUSY, "a reader still has an earlier version open")
              .exception();
        }
        // It keeps the monitor, so that no other transaction begins.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
      Connection used = Objects.requireNonNull(connection);
      connection = null;
      DuckDbRewriting.rewrite(used, file);
    } catch (SQLException e) {
      throw new ConsortException(List.of(DuckDbProblems.explain(e, file)), e);
    } catch (IOException e) {
      throw new ConsortException(
          List.of(Problem.of(Problem.Category.DATABASE, "cannot rewrite " + file + ": " + e)), e);
    }
    // A server must not be without the file's lock.
    write().close();
  }

  /** Says whether none is left. */
  private boolean forgetEndedTransactions() throws SQLException {
    for (Iterator<Connection> each = transactions.iterator(); each.hasNext(); ) {
      if (each.next().isClosed()) {
        each.remove();
      }
    }
    return transactions.isEmpty();
  }

  private void claim() {
    if (!writable) {
      close();
      if (!OPEN_FOR_WRITING.add(file)) {
        throw DuckDbProblems.busy(file).exception();
      }
      writable = true;
    }
  }

  private Transaction begin(boolean writes) {
    try {
      if (connection == null && !writable && !DuckDbLeftovers.isDatabase(file)) {
        return begin(connect(""), false);
      }
      if (connection == null) {
        Files.createDirectories(file.getParent());
        DuckDbLeftovers.removeUnfinished(file);
        connection = connect(file.toString());
        if (writable) {
          DuckDbLeftovers.removeSpills(file);
        }
      }
      // A connection of its own takes the transaction's temporary tables with it.
      Connection own = connection.duplicate();
      forgetEndedTransactions();
      transactions.add(own);
      return begin(own, writes);
    } catch (SQLException e) {
      close();
      throw new ConsortException(List.of(DuckDbProblems.explain(e, file)), e);
    } catch (IOException e) {
      close();
      throw new ConsortException(
          List.of(
              Problem.of(
                  Problem.Category.DATABASE, "cannot create " + file.getParent() + ": " + e)),
          e);
    }
  }

  private Transaction begin(Connection own, boolean writes) {
    Statements statements = new Statements(own, this::explain);
    var entries = new CatalogEntries(statements, state, writes);
    var storage =
        new DuckDbStorage(statements, writes, sorting, new SharedChanges(statements, entries));
    return new DuckDbTransaction(statements, storage, entries, file);
  }

  private Problem explain(SQLException error) {
    if (DuckDbProblems.isOutOfMemory(error)) {
      hasRunOutOfMemory = true;
    }
    return DuckDbProblems.explain(error, file);
  }

  private DuckDBConnection connect(String path) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(options);
    // Not through the driver, for which a semicolon in the path would start options.
    DuckDBConnection opened =
        DuckDBConnection.newConnection(
            "jdbc:duckdb:" + path, !writable && !path.isEmpty(), null, properties);
    DuckDbJavaCalls.register(opened);
    BatchFunction.register(opened);
    return opened;
  }

  @Override
  public synchronized void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new ConsortException(List.of(DuckDbProblems.explain(e, file)), e);
    } finally {
      connection = null;
      state.forget();
      if (writable) {
        OPEN_FOR_WRITING.remove(file);
        writable = false;
      }
    }
  }

  static Properties options(String database) {
    Properties options = commonOptions();
    options.setProperty("preserve_insertion_order", "false");
    // A transaction sees the database as it was at its BEGIN, and not at its first read.
    options.setProperty("immediate_transaction_mode", "true");
    // A join with so few keys skips the row groups that hold none of them.
    options.setProperty("dynamic_or_filter_threshold", "500");
    int query = database.indexOf('?');
    for (String option : query < 0 ? new String[0] : database.substring(query + 1).split("&", -1)) {
      String[] parts = option.split("=", 2);
      if (parts.length < 2 || !OPTIONS.contains(parts[0])) {
        throw Problem.of(
                Problem.Category.SETTINGS,
                "unknown option `" + option + "` for the embedded database")
            .withHelp("its options are written as in `embedded?memory_limit=2GB&threads=4`")
            .exception();
      }
      options.setProperty(parts[0], parts[1]);
    }
    return options;
  }

  /** For every connection to DuckDB: it downloads nothing, and streams its results. */
  public static Properties commonOptions() {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("jdbc_stream_results", "true");
    return options;
  }
}
