package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.sources.UrlSecrets;
import dev.consort.project.status.LastRead;
import dev.consort.project.status.Leeway;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which sources one attempt of a write reads, and how each read went. The tables of one database
 * fail together, so that their rows are always those of one moment.
 */
final class SourceReadings {
  private final Update update;
  private final Leeway leeway;
  private final Map<String, Stall> before;
  private final Map<String, LastRead> read = new HashMap<>();

  private boolean hasMovedClock;

  SourceReadings(Update update) {
    this.update = update;
    this.leeway = update.leeway();
    this.before = update.catalog().state().stalls().sources();
  }

  /** False for a source that this attempt is to leave as it is. */
  boolean wants(Relation source) {
    if (leeway.kind() != Leeway.Kind.STALLING || !canKeep(source)) {
      return true;
    }
    if (leeway.hasLearnt() && !leeway.faultOf(group(source)).isEmpty()) {
      return false;
    }
    Stall stall = before.get(source.node());
    if (stall == null) {
      return leeway.isAskedFor(source);
    }
    boolean isHeldBack = stall.cause().get(0).category() == Problem.Category.ASSERTION;
    return fellows(source).anyMatch(leeway::isAskedFor)
        && (isHeldBack || leeway.isDue(group(source)));
  }

  /** Runs work whose failure is that of a source. */
  void blaming(Relation source, Runnable work) {
    blaming(
        source,
        () -> {
          work.run();
          return source;
        });
  }

  <T> T blaming(Relation source, Supplier<T> work) {
    try {
      return work.get();
    } catch (ConsortException failure) {
      if (leeway.kind() == Leeway.Kind.STALLING && fellows(source).allMatch(this::canKeep)) {
        leeway.goRound(group(source), failure.problems());
      }
      throw failure;
    }
  }

  /** Notes that a source has been read, with all that it held when the write began. */
  void read(Relation source) {
    read(source, leeway.begunAt());
  }

  void read(Relation source, Instant asOf) {
    read.put(source.node(), soFar(source).at(asOf));
  }

  /** Notes that a captured table had to be compared with its last copy. */
  void comparedInFull(Relation source, String why) {
    read.put(source.node(), soFar(source).comparing(why));
  }

  /** Adds to what the status says of a source, until it is next read. */
  void note(Relation source, String text) {
    read.put(source.node(), soFar(source).noting(text));
  }

  void movedClock() {
    hasMovedClock = true;
  }

  /** By the sources' nodes. */
  Map<String, LastRead> reads() {
    return read;
  }

  /** The stalled sources, as the write leaves them. */
  Map<String, Stall> stalled() {
    if (before.isEmpty() && !leeway.hasLearnt()) {
      return before;
    }
    return stalled(update.catalog(), source -> List.of());
  }

  /** The same after a failure that held back the whole write, for a later transaction to store. */
  Map<String, Stall> heldBack(Catalog later, List<Problem> cause) {
    boolean blamesChanges = cause.get(0).category() == Problem.Category.ASSERTION;
    Predicate<Relation> isChanged =
        source -> update.situation().hasChange(update.program().sourceNode(source));
    Set<Relation> held =
        external()
            .filter(
                source -> wants(source) && (!blamesChanges || fellows(source).anyMatch(isChanged)))
            .collect(Collectors.toSet());
    held.forEach(source -> leeway.spend(group(source)));
    Map<String, Stall> stalled =
        stalled(later, source -> held.contains(source) ? cause : List.of());
    if (hasMovedClock) {
      stalled.put(
          Stalls.CLOCK,
          before.getOrDefault(Stalls.CLOCK, Stall.after(later, null)).with(cause, true));
    }
    return stalled;
  }

  private Map<String, Stall> stalled(Catalog catalog, Function<Relation, List<Problem>> holding) {
    Map<String, Stall> stalled = new HashMap<>();
    Stall clock = before.get(Stalls.CLOCK);
    if (clock != null && !hasMovedClock && ProjectClock.isReadBy(update.program())) {
      stalled.put(Stalls.CLOCK, clock);
    }
    for (Relation source : external().toList()) {
      Stall old = before.get(source.node());
      List<Problem> fault = leeway.faultOf(group(source));
      List<Problem> cause = fault.isEmpty() ? holding.apply(source) : fault;
      if (!cause.isEmpty()) {
        stalled.put(
            source.node(), (old == null ? Stall.after(catalog, null) : old).with(cause, true));
      } else if (old != null && !read.containsKey(source.node())) {
        stalled.put(source.node(), old);
      }
    }
    return stalled;
  }

  private LastRead soFar(Relation source) {
    return read.getOrDefault(source.node(), LastRead.NEVER);
  }

  /** An edit starts no stall, and must read a source whose declaration it changes. */
  private boolean canKeep(Relation source) {
    if (!update.isProgramEdited()) {
      return true;
    }
    Program old = update.catalog().program();
    return before.containsKey(source.node())
        && old.sourceNode(source).equals(update.program().sourceNode(source))
        && old.relation(source.name())
            .filter(it -> it.columns().equals(source.columns()))
            .isPresent()
        && declaration(old, source).equals(declaration(UrlSecrets.hide(update.program()), source));
  }

  private static List<Object> declaration(Program program, Relation source) {
    return program.feed(source) instanceof SourceFeed.External feed
        ? List.of(
            feed.kind(),
            feed.location(),
            feed.selectors(),
            feed.options().stream().map(option -> option.name() + "=" + option.value()).toList())
        : List.of();
  }

  private Stream<Relation> fellows(Relation source) {
    return update.outline().sourceGroups().fellowsOf(source).stream();
  }

  private Stream<Relation> external() {
    return update.outline().sourceGroups().sources().stream();
  }

  private String group(Relation source) {
    return update.outline().sourceGroups().nameOf(source.node());
  }
}
