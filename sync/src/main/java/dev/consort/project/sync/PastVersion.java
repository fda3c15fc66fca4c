package dev.consort.project.sync;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.project.RelationReport;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.catalog.LoweringNumber;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.State;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.history.Moment;
import dev.consort.project.history.PassingTransaction;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Timeline;
import dev.consort.project.history.Trails;
import dev.consort.project.status.PastStalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One version, derived in a transaction that is never committed. It starts as the latest, and can
 * go further back step by step.
 */
public final class PastVersion implements AutoCloseable {
  private final PassingTransaction transaction;
  private final Timeline timeline;
  private final WriteOptions options;
  private final PastStalls stalls;
  private final Supplier<PastVersion> another;
  private Catalog catalog;
  private ProgramContext context;

  private boolean wasStalled;
  private List<RelationReport> changed = List.of();

  /**
   * The catalog's transaction must be a {@link PassingTransaction}.
   *
   * @param another opens one more, from which a result that was stalled takes its rows
   */
  public PastVersion(Catalog latest, WriteOptions options, Supplier<PastVersion> another) {
    this.stalls = new PastStalls(latest);
    this.another = another;
    this.transaction = (PassingTransaction) latest.requireSynced().transaction();
    this.timeline = new Timeline(latest);
    this.options = options;
    this.catalog = latest;
    this.context = ProgramContext.of(latest);
  }

  public Timeline timeline() {
    return timeline;
  }

  /** Its state's diff is that of the last step back: from the later version to this one. */
  public Catalog catalog() {
    return catalog;
  }

  public ProgramContext context() {
    return context;
  }

  /** The relations that the last step back changed. */
  public List<RelationReport> changed() {
    return changed;
  }

  public long version() {
    return catalog.state().version();
  }

  /**
   * Goes back to a version that can be read, and is no later than this one, or to the empty version
   * 0.
   */
  public void goBackTo(long version) {
    if (version == version()) {
      changed = List.of();
      catalog = catalog.passing(catalog.state().withoutDiff(), catalog.program());
      return;
    }
    options.progress().accept("going back to version " + version);
    transaction.clearScratch();
    Timeline.Way way =
        version == 0
            ? new Timeline.Way(
                new Moment(0, 0, 0, false), context.withoutText(), new Trails(transaction))
            : timeline.back(version, version(), context);
    try {
      Map<String, Stall> stalled = stalls.at(version);
      StoredTables theirRows =
          (node, types, sink) ->
              readAsOf(Objects.requireNonNull(stalled.get(node)), node, types, sink);
      Update update =
          Rewinding.run(
              catalog, ProgramText.of(way.context()), way.trails(), stalled, theirRows, options);
      long previousMark = version > timeline.oldest() ? timeline.moment(version - 1).mark() : 0;
      arrive(update, update.state().numbered(version, way.arrival().mark(), previousMark));
    } catch (ConsortException failure) {
      String note = "this is in version " + version + ", which was being derived again";
      throw new ConsortException(
          failure.problems().stream()
              .map(problem -> problem.mapPlaces(place -> asOf(place, version)).withNote(note))
              .toList(),
          failure);
    }
    context = way.context();
    wasStalled = way.arrival().isStalled();
  }

  /** Takes on other publications of some peers, and keeps this version's number. */
  public void takeIn(
      Map<String, Pulled> pulled,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore) {
    transaction.clearScratch();
    Update update =
        new WriteStages().begin(catalog, ProgramText.stored(catalog).withPeers(pulled), options);
    WriteStages.takeIn(update, news, numberBefore);
    // No version has this mark, so nobody can follow the changes from here.
    arrive(update, update.state().numbered(version(), update.state().mark(), 0));
  }

  /** Why these rows may differ from those that the version had when it was the latest. */
  public List<String> caveats() {
    if (version() == 0) {
      return List.of();
    }
    Catalog.Builder then = context.builder();
    List<String> caveats = new ArrayList<>();
    if (!then.lowering().equals(String.valueOf(LoweringNumber.CURRENT))) {
      caveats.add(
          "version "
              + version()
              + " was built by another release; this one derived it again, so a result that has been mended since can differ");
    }
    if (!Catalogs.suits(then.platform(), transaction)) {
      caveats.add(
          "version "
              + version()
              + " was built on another platform, so what depends on that, such as the last digits of a float, can differ");
    }
    if (wasStalled) {
      caveats.add(
          "some results were stalled in version "
              + version()
              + ", and were served with the rows of an earlier one");
    }
    return caveats;
  }

  @Override
  public void close() {
    transaction.close();
  }

  /** A stalled result had the rows of the last version in which it was up to date. */
  private void readAsOf(
      Stall stall, String node, List<Type> types, Consumer<@Nullable Object[]> sink) {
    try (PastVersion stated = another.get()) {
      stated.goBackTo(stated.timeline().require(stall.version()));
      Names.relation(stated.catalog().program(), node, Place.NOWHERE);
      StoredTables.of(stated.catalog()).read(node, types, sink);
    }
  }

  private void arrive(Update update, State state) {
    changed = update.changedRelations();
    catalog = catalog.passing(state, update.program());
    transaction.clearScratch();
  }

  /** The folder's file of that name may say something else by now. */
  private static Place asOf(Place place, long version) {
    return place.isKnown()
        ? new Place(
            place.file() + " of version " + version, place.line(), place.column(), place.length())
        : place;
  }
}
