package dev.consort.engine.postgres;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.engine.sql.TableNames;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a few connections open, so that their prepared statements serve many transactions. */
public final class PostgresEngine implements Engine {
  private static final Traits TRAITS = new Traits(Set.of(Traits.Ability.INDEXES), 0.2, 120, 1500);
  private static final int MOST_IDLE = 4;
  private static final int OLDEST_VERSION = 140_000;

  /**
   * Statements are planned once whatever their parameters, and are too brief to repay compiling.
   * Memory settings are only ever raised, and {@code temp_buffers} cannot be once a pool's earlier
   * client has used a temporary table. The last column is a collation that knows all letters.
   */
  private static final String GREETING =
      """
      SET jit = off; SET plan_cache_mode = force_generic_plan; SET random_page_cost = 1.1;
      SET default_transaction_isolation = 'repeatable read'; SET client_min_messages = error;
      SET IntervalStyle = postgres; SET extra_float_digits = 1; SET TimeZone = 'UTC';
      SET standard_conforming_strings = on; SET bytea_output = hex;
      DO $$ BEGIN
        PERFORM set_config('temp_buffers', '128MB', false) WHERE pg_size_bytes(current_setting('temp_buffers')) < 2^27;
      EXCEPTION WHEN invalid_parameter_value THEN NULL; END $$;
      SELECT current_setting('server_version_num'), current_setting('server_encoding'),
        has_database_privilege(current_database(), 'TEMP'),
        set_config('work_mem', greatest(pg_size_bytes(current_setting('work_mem')) / 1024, 65536)::text, false),
        coalesce((SELECT name FROM unnest('{pg_c_utf8,C.utf8,C.UTF-8,en_US.utf8,und-x-icu}'::text[]) name
          WHERE to_regcollation(quote_ident(name)) IS NOT NULL LIMIT 1), 'default')""";

  /**
   * A connection, and what its server and role allow.
   *
   * @param platform the server's {@link Transaction#platform}, or the empty text until it is asked
   *     for
   * @param zoneRules the same for {@link Transaction#zoneRules}
   * @param usualKeys for {@link Entries#read}
   */
  record Link(
      Session session,
      boolean mayUseTemporaryTables,
      String letters,
      AtomicReference<String> platform,
      Map<List<String>, String> zoneRules,
      Set<String> usualKeys) {}

  private final PostgresUrl url;
  private final ProjectSchema schema;
  private final Deque<Link> idle = new ArrayDeque<>();
  private boolean isClosed;

  public PostgresEngine(Engines.Address address) {
    this.url = new PostgresUrl(address.database(), System.getenv());
    this.schema = new ProjectSchema(address.schema(), address.project());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Transaction write() {
    return begin(true);
  }

  @Override
  public Transaction read() {
    return begin(false);
  }

  @Override
  public void scrub() {
    try (Session session = connect().session()) {
      var vacuuming = new Vacuuming(session, schema);
      vacuuming.awaitOlderTransactions();
      try (PostgresTransaction transaction = begin(true)) {
        transaction.dropObsoleteTables();
        transaction.commit();
      }
      vacuuming.awaitOlderTransactions();
      vacuuming.rewriteTables();
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    idle.forEach(link -> link.session().close());
    idle.clear();
  }

  private PostgresTransaction begin(boolean writes) {
    while (true) {
      Link used = takeIdle();
      Link link = used != null ? used : connect();
      try {
        return new PostgresTransaction(link, schema, writes, () -> release(link));
      } catch (ConsortException failure) {
        link.session().close();
        boolean droppedWhileIdle =
            used != null
                && failure.getCause() instanceof SQLException error
                && PostgresProblems.isDisconnection(error);
        if (!droppedWhileIdle) {
          throw failure;
        }
      }
    }
  }

  private synchronized @Nullable Link takeIdle() {
    return idle.poll();
  }

  private synchronized void release(Link link) {
    if (!isClosed && idle.size() < MOST_IDLE) {
      idle.push(link);
    } else {
      link.session().close();
    }
  }

  private Link connect() {
    var session = new Session(url);
    try {
      List<String> facts = Stream.of(session.texts(GREETING).get(0)).map(String::valueOf).toList();
      if (Integer.parseInt(facts.get(0)) < OLDEST_VERSION || !facts.get(1).equals("UTF8")) {
        throw Problem.of(
                Problem.Category.UNSUPPORTED,
                url + " must be PostgreSQL 14 or later, and have the encoding UTF8")
            .exception();
      }
      session.execute("COMMIT");
      return new Link(
          session,
          facts.get(2).equals("t"),
          TableNames.quote(facts.get(4)),
          new AtomicReference<>(""),
          new ConcurrentHashMap<>(),
          new HashSet<>());
    } catch (ConsortException failure) {
      session.close();
      throw failure;
    }
  }
}
