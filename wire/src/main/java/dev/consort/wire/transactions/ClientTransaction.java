package dev.consort.wire.transactions;

import dev.consort.algebra.Column;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.Change;
import dev.consort.project.Status;
import dev.consort.project.Transactions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.status.StatusReader;
import dev.consort.project.status.StatusView;
import dev.consort.sql.Question;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's transactions, one after another. Each takes its version when it first needs one.
 *
 * <p>To update or delete a row claims that it has as many copies as it had in that version, and
 * {@code ON CONFLICT} claims as much of a key. Of two that conflict, the second to commit finds a
 * claim broken.
 */
public final class ClientTransaction {
  /** What the changes of all clients together may hold. */
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final AtomicLong HELD_BYTES = new AtomicLong();
  private static final int BYTES_PER_ROW = 160;
  private static final int BYTES_PER_VALUE = 32;

  private final Transactions database;
  private final String author;
  private final Consumer<SqlFailure> warnings;
  private final Set<String> stallsTold = new HashSet<>();
  private final Map<String, PendingRows> pending = new LinkedHashMap<>();
  private final List<Runnable> undoings = new ArrayList<>();
  private final Set<String> nodesRead = new HashSet<>();
  private @Nullable Catalog catalog;
  private @Nullable Instant time;
  private boolean hasSavepoint;
  private long bytes;

  /**
   * The log names the author for its commits. It warns once of each stalled relation that it reads.
   */
  public ClientTransaction(Transactions database, String author, Consumer<SqlFailure> warnings) {
    this.warnings = warnings;
    this.author = author;
    this.database = database;
  }

  public Catalog catalog() {
    if (catalog == null) {
      catalog = database.read();
    }
    return catalog;
  }

  public Program program() {
    return catalog().program();
  }

  /** The present, as of the first time that this transaction asked. */
  public Instant time() {
    if (time == null) {
      time = Instant.now();
    }
    return time;
  }

  /** The rows that changes to a kept source go to: those before any decision or key. */
  public StoredTable tableOf(Relation source) {
    return new StoredTable(program().sourceNode(source), Column.types(source.columns()));
  }

  /** Runs and commits work on the latest version, which no other thread can replace meanwhile. */
  public void alone(Runnable work) {
    // Its RETURNING has been compiled with that time.
    Instant asked = time;
    end();
    time = asked;
    database.alone(
        () -> {
          work.run();
          commit(() -> false);
        });
  }

  public void insert(Relation source, @Nullable Object[] row) {
    add(changesOf(source), row, 1);
  }

  /** Deletes rows that it has read. Of each, all copies must be listed. */
  public void delete(Relation source, List<@Nullable Object[]> rows) {
    PendingRows changes = changesOf(source);
    MatchKey whole = changes.table().exactKey(changes.table().allColumns());
    Map<List<@Nullable Object>, Long> seen = new HashMap<>();
    rows.forEach(row -> seen.merge(whole.of(row), 1L, Long::sum));
    seen.forEach(
        (row, copies) -> undoable(changes.claim(whole, row, copies - changes.weight(row))));
    rows.forEach(row -> add(changes, row, -1));
  }

  /**
   * Gives the rows that have one of some values of a key, and claims that no other will commit
   * more.
   */
  public void claim(
      Relation source,
      MatchKey key,
      Collection<List<@Nullable Object>> wanted,
      Consumer<@Nullable Object[]> rows) {
    PendingRows changes = changesOf(source);
    Map<List<@Nullable Object>, Long> stored = new HashMap<>();
    Consumer<@Nullable Object[]> counting = row -> stored.merge(key.of(row), 1L, Long::sum);
    StoredTable table = changes.table();
    table.find(reading(table.node()), key, wanted, counting.andThen(changes.withoutDeleted(rows)));
    for (List<@Nullable Object> values : wanted) {
      changes.inserted(key, values, rows);
      undoable(changes.claim(key, values, stored.getOrDefault(values, 0L)));
    }
  }

  /** Notes the stored nodes that a query reads, and gives their names. */
  public Set<String> willRead(Question question) {
    Set<String> read = new HashSet<>();
    question.nodes().forEach(node -> read.addAll(node.reads()));
    read.removeIf(node -> !catalog().state().stamps().containsKey(node));
    read.forEach(this::reading);
    return read;
  }

  /** The view {@code consort_status}, as of this transaction's version. */
  public GivenRows status() {
    return new GivenRows(StatusView.RELATION, database.status(catalog()));
  }

  /** A mark for {@link #rollBackTo}. */
  public int savepoint() {
    hasSavepoint = true;
    return undoings.size();
  }

  /** A database ends its own transaction at an error, so this takes another if it can. */
  public void rollBackTo(int savepoint) {
    while (undoings.size() > savepoint) {
      undoings.remove(undoings.size() - 1).run();
    }
    if (catalog != null) {
      Catalog unused = database.read();
      if (unused.state().mark() == catalog.state().mark()) {
        Catalog fresh = unused;
        unused = catalog;
        catalog = fresh;
      }
      unused.transaction().close();
    }
  }

  /**
   * Commits the changes as one version, and ends the transaction whether or not that succeeds.
   *
   * @param isSerializable whether it must also fail if any relation that it read has changed
   */
  public void commit(BooleanSupplier isSerializable) {
    try {
      if (!pending.isEmpty() && changes().findAny().isPresent()) {
        State read = catalog().state();
        release();
        database.commit(
            author, latest -> check(read, latest, isSerializable.getAsBoolean()), this::changes);
      }
    } finally {
      end();
    }
  }

  /** Forgets the changes and the version. */
  public void end() {
    pending.clear();
    undoings.clear();
    nodesRead.clear();
    stallsTold.clear();
    time = null;
    hasSavepoint = false;
    if (bytes > 0) {
      HELD_BYTES.addAndGet(-bytes);
      bytes = 0;
    }
    release();
  }

  /** The engine's transaction, for reading a node's stored rows. */
  Transaction reading(String node) {
    if (nodesRead.add(node)) {
      for (Status.Stalled each :
          StatusReader.stalledUnder(List.of(node), program(), catalog().state())) {
        if (stallsTold.add(each.name())) {
          warnings.accept(
              SqlState.WARNING.saying(
                  "`%s` is stalled at version %s: %s"
                      .formatted(each.name(), each.version(), each.reason())));
        }
      }
    }
    return catalog().transaction();
  }

  /** By node. */
  Map<String, PendingRows> pending() {
    return pending;
  }

  private PendingRows changesOf(Relation source) {
    return pending.computeIfAbsent(
        program().sourceNode(source), node -> new PendingRows(source, tableOf(source)));
  }

  private void add(PendingRows changes, @Nullable Object[] row, int weight) {
    long size = BYTES_PER_ROW;
    for (Object value : row) {
      size += BYTES_PER_VALUE + (value instanceof String text ? text.length() : 0);
    }
    bytes += size;
    if (HELD_BYTES.addAndGet(size) > MOST_BYTES) {
      throw SqlState.OUT_OF_MEMORY
          .saying("the changes that wait for a commit would fill a quarter of the server's heap")
          .withHint("commit more often, or use `consort apply`, which has no limit");
    }
    changes.add(row, weight);
    undoable(() -> changes.add(row, -weight));
  }

  private void undoable(Runnable undoing) {
    if (hasSavepoint) {
      undoings.add(undoing);
    }
  }

  private Stream<Change> changes() {
    return pending.values().stream().flatMap(PendingRows::changes);
  }

  private void check(State read, Catalog latest, boolean isSerializable) {
    Predicate<String> isChanged =
        node -> !Objects.equals(read.stamps().get(node), latest.state().stamps().get(node));
    Program program = latest.program();
    for (PendingRows changes : pending.values()) {
      String node = changes.table().node();
      Relation source = changes.source();
      boolean isAsDeclared =
          program
              .relation(source.name())
              .filter(now -> now.columns().equals(source.columns()))
              .filter(now -> program.sourceNode(now).equals(node))
              .isPresent();
      if (!isAsDeclared || (isChanged.test(node) && !changes.claimsHold(latest.transaction()))) {
        throw conflict("another transaction has changed the same rows of `" + source.name() + "`");
      }
    }
    if (isSerializable && nodesRead.stream().anyMatch(isChanged)) {
      throw conflict("another transaction has changed a relation that this one read");
    }
  }

  private static SqlFailure conflict(String detail) {
    return SqlState.SERIALIZATION
        .saying("could not serialize access due to concurrent update")
        .withDetail(detail)
        .withHint("run the transaction again");
  }

  private void release() {
    Catalog open = catalog;
    catalog = null;
    if (open != null) {
      open.transaction().close();
    }
  }
}
