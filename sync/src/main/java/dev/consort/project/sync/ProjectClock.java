package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.status.Leeway;
import dev.consort.sql.Question;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The time that {@code now()} gives. Each view that asks has a hidden kept source of one row, in
 * UTC, and all of them move together. So history, backups and maintenance need nothing of their own
 * for it.
 */
public final class ProjectClock {
  private static final List<Type> TYPES = List.of(Type.TIMESTAMP);

  private ProjectClock() {}

  public static boolean isReadBy(Program program) {
    return !sourcesOf(program).isEmpty();
  }

  /**
   * The query under the catalog's clock. In a project that has none, it keeps the time at which it
   * was asked.
   */
  public static Question in(Question question, Catalog catalog) {
    return question.readsClock() ? stored(catalog).map(question::at).orElse(question) : question;
  }

  /** Declares the clocks that a program's views have. */
  static Compilation declared(Compilation compiled) {
    Program program = compiled.program();
    Map<String, SourceFeed> feeds = new TreeMap<>(program.feeds());
    for (Node node : program.nodes().values()) {
      if (node instanceof Node.Source && node.role().kind() == NodeRole.Kind.CLOCK) {
        feeds.put(node.name(), new SourceFeed.Kept());
      }
    }
    return feeds.size() == program.feeds().size()
        ? compiled
        : new Compilation(
            new Program(
                program.strata(),
                program.relations(),
                feeds,
                program.assertions(),
                program.governance()),
            compiled.facts());
  }

  /**
   * For a write that reads the sources. One that a server makes by itself may come a thousand times
   * a second, so it moves the clock only if it is given a time.
   */
  static void move(Update update) {
    Instant given = update.options().now();
    boolean moves =
        given != null || update.leeway().kind() != Leeway.Kind.STALLING || update.isProgramEdited();
    if (moves && isReadBy(update.program())) {
      set(update, given == null ? Instant.now() : given);
      update.readings().movedClock();
    }
  }

  /** For a write that reads none. A clock that it adds agrees with the others. */
  static void keep(Update update) {
    if (update.isProgramEdited() && isReadBy(update.program())) {
      set(update, stored(update.catalog()).orElseGet(Instant::now));
    }
  }

  private static void set(Update update, Instant time) {
    LocalDateTime utc =
        LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    Term row = Term.of(List.of(), List.of(), List.of(new Expr.Literal(utc, Type.TIMESTAMP)));
    for (String name : sourcesOf(update.program())) {
      Node clock = update.node(name);
      SourceChanges sources = update.sources();
      if (update.situation().keepsShape(clock)) {
        Term old = Term.copying(Atom.scan(sources.storedRows(clock)), TYPES).times(-1);
        sources.add(clock, Query.net(TYPES, List.of(row, old)), List.of(false), "the clock moved");
      } else {
        update.compute(Table.fresh(name), Query.copies(TYPES, List.of(row)));
        sources.replace(clock, List.of(false), "the clock was set");
      }
    }
  }

  private static Optional<Instant> stored(Catalog catalog) {
    List<Instant> times = new ArrayList<>();
    for (String name : sourcesOf(catalog.program()).stream().limit(1).toList()) {
      StoredTables.of(catalog)
          .read(
              name,
              TYPES,
              row ->
                  times.add(
                      ((LocalDateTime) Objects.requireNonNull(row[0])).toInstant(ZoneOffset.UTC)));
    }
    return times.stream().findFirst();
  }

  /** By their names, since an outdated catalog keeps no roles. */
  private static List<String> sourcesOf(Program program) {
    String ending = NodeRole.Kind.CLOCK.nameIn("");
    return program.feeds().keySet().stream()
        .filter(node -> node.endsWith(ending) && program.relation(node).isEmpty())
        .toList();
  }
}
