package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import dev.consort.planner.costs.Profiles;
import dev.consort.project.Status;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.StatusReader;
import dev.consort.project.sync.ProjectClock;
import dev.consort.sql.Question;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Recycles the results of queries, after Green's Scrapple.
 *
 * <p>An entry is the rows of one node of an earlier query, with the stamps that the relations under
 * it had. It is read only under those stamps, so it cannot be stale, whatever was or was not done
 * since. Writes do not maintain it. Their changes are saved beside it, in another transaction, and
 * the next query that wants it takes them in.
 *
 * <p>Nothing depends on the pool. A query that fails with it runs again without, and a failure to
 * keep something is no failure.
 */
public final class Pool {
  /** How long a stream of writes goes by what it last saw, before it looks for others' entries. */
  private static final long WATCH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Watched(Set<String> relations, long seenAt) {}

  private final long capacity;
  private final Samples samples = new Samples();
  private final Supplier<Catalog> reading;
  private final Freshness freshness;
  private volatile @Nullable Watched watched;
  private volatile @Nullable State unsaved;
  private volatile long versionSettled;

  /**
   * A pool of so many bytes.
   *
   * @param reading begins a transaction that reads a synced project
   */
  public Pool(long capacity, Supplier<Catalog> reading, Freshness freshness) {
    this.freshness = freshness;
    this.capacity = capacity;
    this.reading = reading;
  }

  public Result answer(ProgramFile query) {
    Set<String> suspects = new HashSet<>();
    return attempt(query, true, suspects).or(() -> attempt(query, false, suspects)).orElseThrow();
  }

  /** Gives nothing if a failure may be the pool's, and then adds the items that were read. */
  private Optional<Result> attempt(ProgramFile query, boolean recycles, Set<String> suspects) {
    Catalog catalog = reading.get();
    Transaction transaction = catalog.transaction();
    Result result = null;
    try {
      Question question =
          ProjectClock.in(StatusQuestions.compile(query, catalog, freshness), catalog);
      Contents contents = new Contents(catalog, capacity, suspects);
      Profiles profiles = samples.open(catalog);
      var evaluation = new QueryEvaluation(catalog, contents, query.text(), recycles, profiles);
      try {
        Table rows = evaluation.run(question.nodes());
        samples.remember(catalog, profiles);
        result =
            new Result(
                question,
                catalog.state(),
                stalledUnder(question, catalog),
                transaction,
                rows,
                evaluation.stages(),
                () -> close(catalog, contents));
      } catch (ConsortException failure) {
        if (!evaluation.hasRecycled()) {
          throw failure;
        }
        suspects.addAll(contents.fetched());
      }
      return Optional.ofNullable(result);
    } finally {
      if (result == null) {
        transaction.close();
      }
    }
  }

  private static List<Status.Stalled> stalledUnder(Question question, Catalog catalog) {
    List<String> read =
        question.nodes().stream()
            .flatMap(node -> node.reads().stream())
            .filter(name -> catalog.program().relation(name).isPresent())
            .toList();
    return StatusReader.stalledUnder(read, catalog.program(), catalog.state());
  }

  private void close(Catalog catalog, Contents contents) {
    try (Transaction unused = catalog.transaction()) {
      contents.settle();
      versionSettled = catalog.state().version();
    } catch (ConsortException notKept) {
      // The answer has been given. A full disk, or another reader, only means that less is kept.
    }
    watched = null;
  }

  /** Notes a version whose changes entries may want. The database holds them until the next. */
  public void committed(State state) {
    unsaved = state;
  }

  /** Saves those changes, unless a query has. Call it before the next write, and before closing. */
  public void saveChanges() {
    State state = unsaved;
    unsaved = null;
    if (state != null && state.version() != versionSettled) {
      follow(state.changed());
    }
  }

  private void follow(List<String> changed) {
    Watched last = watched;
    boolean isKnown = last != null && System.nanoTime() - last.seenAt() < WATCH_NANOS;
    if (capacity == 0
        || (last != null && isKnown && Collections.disjoint(last.relations(), changed))) {
      return;
    }
    Set<String> relations = new HashSet<>();
    try {
      Catalog catalog = reading.get();
      try (Transaction unused = catalog.transaction()) {
        Contents contents = new Contents(catalog, capacity, Set.of());
        contents.settle();
        contents.entries().forEach(entry -> relations.addAll(entry.stamps().keySet()));
      }
    } catch (RuntimeException notSaved) {
      // No write may fail for this. Entries that miss its changes are dropped when next seen.
    }
    watched = new Watched(relations, System.nanoTime());
  }

  /** The entries that a query could use now. Those that should save the most come first. */
  public List<CachedResult> list() {
    Catalog catalog = reading.get();
    try (Transaction unused = catalog.transaction()) {
      Contents contents = new Contents(catalog, Long.MAX_VALUE, Set.of());
      return contents.entries().stream()
          .map(
              entry ->
                  new CachedResult(
                      Nodes.shown(entry.node()),
                      Nodes.kind(entry.node()),
                      List.copyOf(entry.stamps().keySet()),
                      entry.statistics().rows(),
                      contents.find(entry.node().name()).orElseThrow().bytes(),
                      Math.round(entry.millis()),
                      entry.uses(),
                      contents.behind(entry),
                      entry.query()))
          .toList();
    }
  }

  /** Removes all that the pool holds, or says why some of it stays. */
  public void clear() {
    try (Transaction transaction = reading.get().transaction()) {
      Shelf shelf = transaction.shelf();
      List<Shelf.Item> items = shelf.items();
      if (!shelf.mayChange()) {
        throw Problem.of(Problem.Category.DATABASE, "this user may not change the pool")
            .withHelp("clear it as the user who syncs the project")
            .exception();
      }
      boolean isEmpty = true;
      for (Shelf.Item item : items) {
        isEmpty &= shelf.remove(item.name());
      }
      shelf.commit();
      if (!isEmpty) {
        throw Problem.of(Problem.Category.BUSY, "part of the pool is in use, and stays")
            .withHelp("try again when the running queries have ended")
            .exception();
      }
    }
  }
}
