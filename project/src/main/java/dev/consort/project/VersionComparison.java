package dev.consort.project;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Revisions;
import dev.consort.project.sync.PastVersion;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** What leads from one version to another, for reading from one thread. */
public final class VersionComparison implements AutoCloseable {
  /**
   * One of the two versions.
   *
   * @param mark as {@link Snapshot#mark} gives it
   */
  public record End(long version, long mark) {}

  private record Side(
      End end, Program program, Map<String, Statistics> statistics, ProgramContext context) {
    static Side of(PastVersion past) {
      State state = past.catalog().state();
      return new Side(
          new End(state.version(), state.mark()),
          past.catalog().program(),
          state.statistics(),
          past.context());
    }
  }

  private final Catalog catalog;
  private final Side from;
  private final Side to;
  private final List<RelationReport> changed;
  private final Set<String> caveats;

  /** Its diff leads from the later version to the earlier. */
  private final Snapshot earlier;

  private VersionComparison(
      Side later, PastVersion past, boolean isBackwards, Set<String> caveats) {
    this.from = isBackwards ? later : Side.of(past);
    this.to = isBackwards ? Side.of(past) : later;
    this.changed = past.changed();
    this.catalog = past.catalog();
    this.caveats = caveats;
    this.earlier = new Snapshot(past.catalog(), past.catalog().program(), past.catalog().state());
  }

  /** Takes a version further back, and compares it with what it was. */
  static VersionComparison stepBack(PastVersion past, long version, boolean isBackwards) {
    Side later = Side.of(past);
    Set<String> caveats = new LinkedHashSet<>(past.caveats());
    past.goBackTo(version);
    caveats.addAll(past.caveats());
    return new VersionComparison(later, past, isBackwards, caveats);
  }

  public End from() {
    return from.end();
  }

  public End to() {
    return to.end();
  }

  /** As {@link Snapshot#caveats}, for both versions. */
  public List<String> caveats() {
    return List.copyOf(caveats);
  }

  /** The statements and publications that differ. */
  public Revision revision() {
    return Revisions.between(from.context(), to.context());
  }

  /** The log's entry for {@link #to}, if it still has one. */
  public Optional<Version> entry() {
    return catalog.logged(to.end().version());
  }

  /** Whether either version has a source, relation or view of this name. */
  public boolean has(String name) {
    return from.program().relation(name).isPresent() || to.program().relation(name).isPresent();
  }

  /** The relations whose rows differ. Their strategy is that of the comparing. */
  public List<RelationReport> relations() {
    return changed.stream()
        .map(
            each -> {
              long rows =
                  to.program()
                      .relation(each.name())
                      .map(it -> to.statistics().get(it.node()))
                      .map(Statistics::rows)
                      .orElse(0L);
              return isForwards()
                  ? new RelationReport(
                      each.name(), each.strategy(), rows, each.deleted(), each.inserted())
                  : each;
            })
        .toList();
  }

  /** Every row that differs, as {@link Snapshot#diff} gives them. */
  public void diff(BiConsumer<Relation, Change> changes) {
    earlier.diff(directed(changes));
  }

  /** The first of those of one relation, which either version must have. */
  public void diff(String name, long limit, BiConsumer<Relation, Change> changes) {
    earlier.diff(name, limit, directed(changes));
  }

  @Override
  public void close() {
    earlier.close();
  }

  private boolean isForwards() {
    return from.end().version() < to.end().version();
  }

  private BiConsumer<Relation, Change> directed(BiConsumer<Relation, Change> changes) {
    return isForwards()
        ? (relation, back) ->
            changes.accept(
                relation, new Change(back.relation(), -back.weight(), back.row(), back.place()))
        : changes;
  }
}
