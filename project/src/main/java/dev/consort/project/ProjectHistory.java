package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.history.HistoryStore;
import dev.consort.project.history.Revisions;
import dev.consort.project.history.Tags;
import dev.consort.project.history.Timeline;
import dev.consort.project.pool.Pool;
import dev.consort.project.status.Freshness;
import dev.consort.project.sync.PastVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A project's earlier versions. Wherever a method takes {@code at}, that is a version's number, a
 * tag, or a time such as {@code 2026-01-31T09:00}.
 *
 * <p>An earlier version is derived anew from the latest, by maintaining it through the changes
 * since, backwards. That happens in a reader's own tables, so it keeps no writer waiting.
 */
public final class ProjectHistory {
  /**
   * How far back the history goes.
   *
   * @param oldest every version from this one on can be read, and before it only tagged ones
   * @param bytes about what its changes take, without those that only tags keep
   */
  public record Extent(long oldest, long latest, long bytes) {}

  /** Names the latest version, wherever one is asked for. */
  public static final String LATEST = Timeline.LATEST;

  private final Store store;
  private final Curator curator;
  private final Peers peers;
  private final WriteOptions reading;

  ProjectHistory(Store store, Curator curator, Peers peers, WriteOptions reading) {
    this.store = store;
    this.curator = curator;
    this.peers = peers;
    this.reading = reading;
  }

  /** The same history, read with another strategy or another listener of its progress. */
  public ProjectHistory reading(WriteOptions options) {
    return new ProjectHistory(store, curator, peers, options);
  }

  public Extent extent() {
    return store.reading(
        catalog -> {
          var timeline = new Timeline(catalog.requireVersion());
          return new Extent(timeline.oldest(), timeline.latest(), timeline.bytes());
        });
  }

  /** The number of a version, or an error if it cannot be read. */
  public long version(String at) {
    return store.reading(catalog -> new Timeline(catalog.requireVersion()).find(at));
  }

  public Snapshot at(long version) {
    return at(String.valueOf(version));
  }

  /**
   * The project as it was. {@code at} may also be {@code PEER=N}: the latest version, with that
   * publication of the peer and with those that it was derived from.
   */
  public Snapshot at(String at) {
    return opening(
        past -> {
          List<String> caveats = goTo(at, past);
          long version = past.version();
          Catalog catalog = past.catalog();
          return new Snapshot(
              catalog,
              new Snapshot.Hindsight(caveats, at.contains("=") ? null : () -> changesOf(version)));
        });
  }

  /** Answers one SQL query over an earlier version. It neither uses nor feeds the pool. */
  public Answer query(String at, String sql) {
    List<String> caveats = new ArrayList<>();
    Pool none =
        new Pool(
            0,
            () ->
                opening(
                    past -> {
                      caveats.clear();
                      caveats.addAll(goTo(at, past));
                      return past.catalog();
                    }),
            new Freshness(false));
    return new Answer(none.answer(new ProgramFile(Answer.FILE, sql))).with(caveats);
  }

  /** What one version changed. It needs the version before, unless it is the first. */
  public VersionComparison changesOf(long version) {
    return between(String.valueOf(version - 1), String.valueOf(version));
  }

  /** What leads from one version to another, earlier or later. Version 0 is the empty project. */
  public VersionComparison between(String from, String to) {
    return opening(
        past -> {
          long start = past.timeline().findOrEmpty(from);
          long end = past.timeline().find(to);
          past.goBackTo(Math.max(start, end));
          return VersionComparison.stepBack(past, Math.min(start, end), start > end);
        });
  }

  /**
   * Gives the changes of each version after one and up to another, the latest first. It costs one
   * step back for each. A comparison is valid only during its call, and is not to be closed.
   */
  public void eachChange(long after, long upTo, Consumer<VersionComparison> changes) {
    try (PastVersion past = store.past(reading)) {
      past.goBackTo(past.timeline().require(upTo));
      for (long version = upTo - 1; version >= after; version--) {
        changes.accept(
            VersionComparison.stepBack(
                past, version == 0 ? 0 : past.timeline().require(version), false));
      }
    }
  }

  /** Whether a version with this {@linkplain Snapshot#mark mark} is kept, and all after it. */
  public boolean continuesFrom(long version, long mark) {
    return store.reading(
        catalog -> {
          var timeline = new Timeline(catalog);
          return version == 0
              ? mark == 0 && timeline.oldest() <= 1
              : version >= timeline.oldest()
                  && version <= timeline.latest()
                  && timeline.moment(version).mark() == mark;
        });
  }

  /** How the texts and publications of two versions differ. It derives no row. */
  public Revision revision(String from, String to) {
    return store.reading(
        catalog -> {
          var timeline = new Timeline(catalog.requireVersion());
          return Revisions.between(
              timeline.context(timeline.findOrEmpty(from)), timeline.context(timeline.find(to)));
        });
  }

  /** When a version was made, in ISO form and UTC. */
  public String time(String at) {
    return store.reading(
        catalog -> {
          var timeline = new Timeline(catalog.requireVersion());
          return timeline.moment(timeline.find(at)).time();
        });
  }

  /**
   * When the rows of a pattern came and went, and why: the latest events, oldest first. It costs
   * one step back for each version that changed their relation.
   */
  public List<RowEvent> of(String fact, int most) {
    return store.replanning(() -> new RowHistory(() -> store.past(reading), fact).events(most));
  }

  /**
   * Makes a new version that takes back what one did to kept rows, to decisions or by a pull, and
   * leaves later versions' work as it is. The peers of an undone pull are held. What came from a
   * file is named in the report or, if that is all, in the error.
   */
  public UndoReport undo(String at, WriteOptions options) {
    return new Undoing(store, curator, options, true).undo(at);
  }

  /** What {@link #undo} would do. */
  public UndoReport previewUndo(String at, WriteOptions options) {
    return new Undoing(store, curator, options, false).undo(at);
  }

  /** In order of their versions. */
  public List<Tag> tags() {
    return store.reading(catalog -> Tags.all(catalog.transaction()));
  }

  /** Names the latest version, and keeps it. */
  public Tag tag(String name, WriteOptions options) {
    return tag(name, LATEST, options);
  }

  /** Names a version, and keeps it. A name that another version has is refused. */
  public Tag tag(String name, String at, WriteOptions options) {

    Tags.checkName(name);
    return changing(
        catalog -> {
          var timeline = new Timeline(catalog);
          long version = timeline.find(at);
          for (Tag known : Tags.all(catalog.transaction())) {
            if (known.name().equals(name) && known.version() == version) {
              return known;
            } else if (known.name().equals(name)) {
              throw Problem.of(
                      Problem.Category.DATA_LOSS,
                      "the tag `" + name + "` already names version " + known.version())
                  .withHelp(
                      "choose another name, or remove it first with `consort tag --delete "
                          + name
                          + "`")
                  .exception();
            }
          }
          String now = Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString();
          Tag tag = new Tag(name, version, options.author(), now);
          new HistoryStore(catalog).tag(tag, timeline.context(version));
          return tag;
        });
  }

  /** Removes a tag. Its version goes too, if nothing else keeps it. */
  public Tag untag(String name) {
    return changing(
        catalog -> {
          Tag tag = Tags.named(catalog.transaction(), name);
          new HistoryStore(catalog).untag(tag);
          return tag;
        });
  }

  /**
   * Erases every earlier version and the pool, and rewrites the database's files so that they hold
   * no row that has been deleted. It makes a version that changes no row.
   *
   * @param dropsTags whether to erase tagged versions too. Otherwise those refuse the purge
   */
  public Report purge(boolean dropsTags, WriteOptions options) {
    return new Purging(store).purge(dropsTags, options);
  }

  private <T> T changing(java.util.function.Function<Catalog, T> work) {
    store.expectWrite();
    store.reading(Catalog::requireVersion);
    return store.writing(
        catalog -> {
          // A release that keeps no history could still write to a database that it has not
          // upgraded.
          T result = work.apply(catalog.requireSynced());
          catalog.commit();
          return result;
        });
  }

  /** Gives the caveats. */
  private List<String> goTo(String at, PastVersion past) {
    if (at.contains("=")) {
      return peers.seeAsPublished(at, past);
    }
    past.goBackTo(past.timeline().find(at));
    return past.caveats();
  }

  /** Leaves the transaction open in what is made of it. */
  private <T> T opening(java.util.function.Function<PastVersion, T> holder) {
    return store.replanning(
        () -> {
          PastVersion past = store.past(reading);
          try {
            return holder.apply(past);
          } catch (RuntimeException | Error failure) {
            past.close();
            throw failure;
          }
        });
  }
}
