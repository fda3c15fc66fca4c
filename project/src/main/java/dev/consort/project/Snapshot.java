package dev.consort.project;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.planner.Statistics;
import dev.consort.project.browsing.Definitions;
import dev.consort.project.browsing.Pages;
import dev.consort.project.browsing.Selection;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.curation.StaleRejections;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Revisions;
import dev.consort.project.history.Timeline;
import dev.consort.project.provenance.CurationReview;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.status.StatusReader;
import dev.consort.project.sync.Names;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a project, for reading from one thread. Rows are streamed, in order of their
 * columns.
 */
public final class Snapshot implements AutoCloseable {
  private final Catalog catalog;
  private final Program program;
  private final State state;

  private @Nullable Hindsight hindsight;

  /**
   * What only an earlier version has. Its diff is derived when it is asked for. A peer's
   * publication has none, and shows how it differs from the latest version.
   */
  record Hindsight(List<String> caveats, @Nullable Supplier<VersionComparison> diff) {}

  Snapshot(Catalog earlier, Hindsight hindsight) {
    this(earlier, earlier.program(), earlier.state());
    this.hindsight = hindsight;
  }

  Snapshot(Catalog catalog, Program program, State state) {
    this.catalog = catalog;
    this.program = program;
    this.state = state;
  }

  /** 0 before the first sync. */
  public long version() {
    return state.version();
  }

  /**
   * A random number that tells this version from any other of its number, as in a database that was
   * built anew or restored. It is 0 before the first sync, and in a version of database format 1.
   */
  public long mark() {
    return state.mark();
  }

  /** The {@link #mark} of the version before. */
  public long previousMark() {
    return state.previousMark();
  }

  /** For an earlier version, why its rows may differ from those that were served at the time. */
  public List<String> caveats() {
    return hindsight == null ? List.of() : hindsight.caveats();
  }

  public Program program() {
    return program;
  }

  /** The source, relation or view of this name, or an error. */
  public Relation relation(String name) {
    if (version() == 0) {
      catalog.requireVersion();
    }
    Relation relation = Names.relation(program, name, Place.NOWHERE);
    if (relation.kind() != Relation.Kind.SOURCE) {
      catalog.requireCurrent();
    }
    return relation;
  }

  public long count(String name) {
    return statistics(name).rows();
  }

  /**
   * Each row, once per copy. A value is null, an {@link Unknown} or of its {@link Type}'s class.
   */
  public void rows(String name, Consumer<List<@Nullable Object>> rows) {
    Relation relation = relation(name);
    Query stored = Query.rowsOf(Table.rows(relation.node()), relation.storedTypes());
    catalog
        .transaction()
        .read(new Query.Sorted(stored), row -> rows.accept(Values.visible(relation, row)));
  }

  /** All rows at once, for a relation that fits in memory. */
  public List<List<@Nullable Object>> rows(String name) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows(name, rows::add);
    return rows;
  }

  /** Some of a relation's rows, to be counted or read a page at a time. */
  public Pages pages(String name, Selection selection) {
    return new Pages(catalog.transaction(), relation(name), statistics(name), selection);
  }

  /** How the relations were written. It parses the whole program, so keep it while that lasts. */
  public Definitions definitions() {
    return new Definitions(catalog.requireCurrent());
  }

  /**
   * The rows that this version changed. A relation that it removed loses all its rows, and one
   * whose columns it changed loses them under the old columns and gains them under the new.
   */
  public void diff(BiConsumer<Relation, Change> changes) {
    if (hindsight != null && hindsight.diff() != null) {
      try (VersionComparison comparison = hindsight.diff().get()) {
        comparison.diff(changes);
      }
      return;
    }
    catalog.requireCurrent();
    State.Footprint footprint = state.footprint();
    footprint.retired().forEach(old -> readRetired(old, Long.MAX_VALUE, changes));
    Stream.concat(footprint.created().stream(), footprint.changed().stream())
        .distinct()
        .flatMap(node -> program.relation(node).stream())
        .sorted(Comparator.comparingInt(program.relations()::indexOf))
        .forEach(relation -> readChange(relation, Long.MAX_VALUE, changes));
  }

  /** The rows of one relation that this version changed. */
  public void diff(String name, BiConsumer<Relation, Change> changes) {
    diff(name, Long.MAX_VALUE, changes);
  }

  /** The first of those, up to {@code limit} under its old columns and as many under its new. */
  public void diff(String name, long limit, BiConsumer<Relation, Change> changes) {
    if (hindsight != null && hindsight.diff() != null) {
      try (VersionComparison comparison = hindsight.diff().get()) {
        comparison.diff(name, limit, changes);
      }
      return;
    }
    boolean wasRetired = false;
    for (Relation old : state.footprint().retired()) {
      if (old.node().equals(Relation.nodeOf(name))) {
        readRetired(old, limit, changes);
        wasRetired = true;
      }
    }
    if (!wasRetired || program.relation(name).isPresent()) {
      readChange(relation(name), limit, changes);
    }
  }

  /** The changes that would put every kept source's rows into an empty one. */
  public void export(BiConsumer<Relation, Change> changes) {
    for (Relation relation : catalog.requireVersion().program().relations()) {
      if (program.feed(relation) instanceof SourceFeed.Kept) {
        read(
            relation,
            whole(relation, Atom.scan(program.sourceNode(relation)), 1),
            Long.MAX_VALUE,
            changes);
      }
    }
  }

  /** The conflicts of every key, settled and open, in order of relation and key. */
  public void conflicts(Consumer<Conflict> conflicts) {
    conflicts(conflict -> true, 0, Long.MAX_VALUE, conflicts);
  }

  /**
   * A page of the wanted conflicts.
   *
   * @param wanted sees sides that name neither claimants nor decisions, which are found for the
   *     page alone
   * @return how many are wanted in all
   */
  public long conflicts(
      Predicate<Conflict> wanted, long skip, long limit, Consumer<Conflict> conflicts) {
    return review().conflicts(wanted, skip, limit, conflicts);
  }

  /** This project's acceptances and rejections, in order of file and line. */
  public List<RecordedDecision> decisions() {
    return review().decisions();
  }

  /** The acceptances that no source supports, and the rejections that match nothing. */
  public void staleDecisions(Consumer<RecordedDecision> decisions) {
    review().stale(relation -> true).forEach(decisions);
  }

  /** How many of this project's own conflicts wait for a decision. */
  public long openConflicts() {
    return program.governance().ownOpenConflicts().stream()
        .mapToLong(node -> Objects.requireNonNull(state.statistics().get(node)).rows())
        .sum();
  }

  /** The rejections that no longer match anything. */
  public void staleRejections(Consumer<RowPattern> patterns) {
    StaleRejections.read(
        program, relation -> true, catalog.requireSynced().transaction(), patterns);
  }

  /** Says why this version's rows are there, and why others are not. */
  public Provenance provenance() {
    return new Provenance(catalog.requireSynced(), program, state.statistics());
  }

  /** The sources and results whose rows are those of an earlier version, because of a fault. */
  public List<Status.Stalled> stalled() {
    return StatusReader.stalled(program, state);
  }

  /**
   * Those of them that make one relation's rows old: itself, and the sources that it is made from.
   */
  public List<Status.Stalled> stalledUnder(String name) {
    return StatusReader.stalledUnder(List.of(relation(name).node()), program, state);
  }

  /** The files and publications that this version's program was compiled from. */
  public ProgramContext context() {
    return ProgramContext.of(catalog);
  }

  /**
   * The statements and publications that this version changed. If the history lacks the version
   * before, it is the log's, whose definitions have no text.
   */
  public Revision revision() {
    Revision logged = latest().map(Version::revision).orElse(Revision.NONE);
    if (logged.definitions().isEmpty()) {
      return logged;
    }
    if (hindsight != null && hindsight.diff() != null) {
      try (VersionComparison comparison = hindsight.diff().get()) {
        return comparison.revision();
      }
    }
    var timeline = new Timeline(catalog);
    return version() > 1 && version() <= timeline.oldest()
        ? logged
        : Revisions.between(timeline.context(version() - 1), context());
  }

  /** The latest versions, oldest first. */
  public List<Version> log() {
    return catalog.log();
  }

  /** This version's own entry of the log. There is none before the first sync. */
  public Optional<Version> latest() {
    return catalog.latest();
  }

  @Override
  public void close() {
    catalog.transaction().close();
  }

  CurationReview review() {
    return new CurationReview(catalog.requireSynced(), program, state.statistics());
  }

  private Statistics statistics(String name) {
    return Objects.requireNonNull(state.statistics().get(relation(name).node()));
  }

  private void readRetired(Relation old, long limit, BiConsumer<Relation, Change> changes) {
    read(old, whole(old, formerRows(old), -1), limit, changes);
  }

  private void readChange(Relation relation, long limit, BiConsumer<Relation, Change> changes) {
    if (state.footprint().created().contains(relation.node())) {
      read(relation, whole(relation, Atom.scan(relation.node()), 1), limit, changes);
    } else if (state.changed().contains(relation.node())) {
      Table change = Table.change(relation.node());
      read(relation, Query.talliedRowsOf(change, relation.storedTypes()), limit, changes);
    }
  }

  private Atom formerRows(Relation old) {
    String heir = state.footprint().renamed().get(old.node());
    if (heir == null) {
      return Atom.scan(Table.retired(old.node()));
    }
    return new Atom.Scan(
        Table.rows(heir), state.changed().contains(heir) ? Atom.Reading.BEFORE : Atom.Reading.ONCE);
  }

  /** A set has no copies to add up. */
  private static Query whole(Relation relation, Atom rows, int sign) {
    List<Type> types = relation.storedTypes();
    boolean isSet =
        relation.kind() == Relation.Kind.RELATION
            && rows instanceof Atom.Scan scan
            && scan.reading() == Atom.Reading.ONCE;
    Term all = Term.copying(rows, types);
    return isSet
        ? Query.tallied(types, List.of(all.giving(Expr.of(sign))))
        : Query.net(types, List.of(all.times(sign)));
  }

  private void read(
      Relation relation, Query weighted, long limit, BiConsumer<Relation, Change> changes) {
    Query sorted = new Query.Sorted(weighted);
    catalog
        .transaction()
        .read(
            limit == Long.MAX_VALUE ? sorted : new Query.Limited(sorted, limit),
            row -> changes.accept(relation, Values.change(relation, row)));
  }
}
