package dev.consort.project.status;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.EntryView;
import dev.consort.engine.Transaction;
import dev.consort.project.Status;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.catalog.State;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The view {@code consort_status}, which has a row for each relation. Its rows are one entry of the
 * catalog, so that they commit with a version at the cost of no statement.
 */
public final class StatusView {
  public static final Relation RELATION =
      new Relation(
          "consort_status",
          Relation.Kind.VIEW,
          List.of(
              new Column("name", Type.TEXT),
              new Column("state", Type.TEXT),
              new Column("as_of", Type.TIMESTAMP),
              new Column("stalled_version", Type.INT),
              new Column("cause", Type.TEXT)),
          List.of(),
          Place.NOWHERE);

  private static final String KEY = "status/view";

  /**
   * What a node's rows rest on.
   *
   * @param asOf the earliest time up to which one of its sources is known, or null if none is read
   * @param stalledSource one of those that is stalled, or the empty text
   */
  private record Basis(@Nullable Instant asOf, String stalledSource) {
    static final Basis CURRENT = new Basis(null, "");

    Basis and(Basis other) {
      boolean isEarlier = other.asOf == null || (asOf != null && asOf.isBefore(other.asOf));
      return new Basis(
          isEarlier ? asOf : other.asOf,
          stalledSource.isEmpty() ? other.stalledSource : stalledSource);
    }
  }

  private StatusView() {}

  /**
   * Records when each source was read, and the view's rows, for a write that is about to commit.
   */
  public static void save(
      Catalog catalog,
      Program program,
      State state,
      Freshness freshness,
      Map<String, LastRead> justRead) {
    Map<String, LastRead> reads = freshness.reads(catalog, program, justRead);
    LastRead.store(catalog, reads);
    catalog.recordEntry(KEY, EntryView.text(rows(program, state, reads)));
  }

  /** Removes the view if an edit gives its name to a relation. Call it before that is exposed. */
  public static void makeWay(Transaction transaction, Program old, Program edited) {
    if (!isHiddenBy(old) && isHiddenBy(edited)) {
      transaction.concealEntry(new EntryView(KEY, RELATION));
    }
  }

  /** Lets SQL clients read it, unless its name is taken. */
  public static void expose(Transaction transaction, Program program) {
    if (!isHiddenBy(program)) {
      transaction.exposeEntry(new EntryView(KEY, RELATION));
    }
  }

  /** Whether the program has a relation of that name, which then counts. */
  public static boolean isHiddenBy(Program program) {
    return program.relation(RELATION.name()).isPresent();
  }

  /** Its rows as this process knows them, which may be later than those stored. */
  public static List<@Nullable Object[]> rows(Catalog catalog, Freshness freshness) {
    Program program = catalog.program();
    return rows(program, catalog.state(), freshness.reads(catalog, program, Map.of()));
  }

  /**
   * The time up to which each node's stored rows are complete, unless it rests on kept rows alone.
   */
  public static Map<String, Instant> completeUpTo(Catalog catalog, Freshness freshness) {
    Program program = catalog.program();
    Map<String, Instant> times = new HashMap<>();
    bases(program, catalog.state().stalls(), freshness.reads(catalog, program, Map.of()))
        .forEach(
            (node, basis) ->
                Optional.ofNullable(basis.asOf()).ifPresent(time -> times.put(node, time)));
    return times;
  }

  private static List<@Nullable Object[]> rows(
      Program program, State state, Map<String, LastRead> reads) {
    Map<String, Status.Stalled> stalled = new HashMap<>();
    StatusReader.stalled(program, state).forEach(each -> stalled.put(each.name(), each));
    Map<String, Basis> bases = bases(program, state.stalls(), reads);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Relation relation : program.relations()) {
      Basis basis = bases.getOrDefault(relation.node(), Basis.CURRENT);
      Instant time = basis.asOf();
      Object asOf =
          time == null
              ? null
              : LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
      Status.Stalled stall = stalled.get(relation.name());
      if (stall != null) {
        rows.add(
            new @Nullable Object[] {
              relation.name(), "stalled", asOf, stall.version(), stall.reason()
            });
      } else if (!basis.stalledSource().isEmpty()) {
        String cause = "it reads the last rows of `" + basis.stalledSource() + "`";
        rows.add(new @Nullable Object[] {relation.name(), "behind", asOf, null, cause});
      } else {
        rows.add(new @Nullable Object[] {relation.name(), "ok", asOf, null, null});
      }
    }
    return rows;
  }

  private static Map<String, Basis> bases(
      Program program, Stalls stalls, Map<String, LastRead> reads) {
    Map<String, Basis> bases = new HashMap<>();
    if (reads.isEmpty() && stalls.isEmpty()) {
      return bases;
    }
    reads.forEach(
        (node, read) -> {
          Relation source = program.relation(node).orElseThrow();
          String stalled = stalls.sources().containsKey(node) ? source.name() : "";
          bases.put(
              program.sourceNode(source),
              new Basis(read.at().equals(Instant.EPOCH) ? null : read.at(), stalled));
        });
    Stall clock = stalls.sources().get(Stalls.CLOCK);
    for (Node node : program.nodes().values()) {
      if (clock != null
          && node.role().kind() == NodeRole.Kind.CLOCK
          && node instanceof Node.Source) {
        bases.put(node.name(), new Basis(clock.asOf(), StatusReader.CLOCK));
      }
    }
    for (Stratum stratum : program.strata()) {
      Stall stall = stalls.nodes().get(stratum.nodes().get(0).name());
      Basis own = stall == null ? Basis.CURRENT : new Basis(stall.asOf(), "");
      Basis basis =
          stratum.reads().stream()
              .map(read -> bases.getOrDefault(read, Basis.CURRENT))
              .reduce(own, Basis::and);
      stratum.names().forEach(name -> bases.putIfAbsent(name, basis));
    }
    return bases;
  }
}
