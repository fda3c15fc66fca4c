package dev.consort.engine.postgres;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a statement gets from a few changed rows to the stored ones that they join with. In each term
 * the <em>driver</em> is the smallest change or scratch table, and the other atoms are found from
 * it, smallest first, by the columns that equalities give.
 */
final class Lookups {
  /** Finding a row by an index costs about as much as passing over this many. */
  private static final int ROWS_PER_PROBE = 20;

  private static final long UNBOUNDED = Long.MAX_VALUE / ROWS_PER_PROBE;

  /** Finds rows of a table by some columns, once for each of so many driving rows. */
  record Lookup(ServerTable table, List<Index.Key> keys, long probes) {}

  private final java.util.function.Function<Table, Optional<BoundRows>> tables;
  private final Map<Table, Long> defined = new HashMap<>();
  private final List<Lookup> lookups = new ArrayList<>();
  private final Set<ServerTable> joined = new LinkedHashSet<>();
  private final long drivers;
  private final Set<ServerTable> scratch = new HashSet<>();
  private boolean readsOverlay;
  private boolean scansScratch;

  Lookups(Query query, java.util.function.Function<Table, Optional<BoundRows>> tables) {
    this.tables = tables;
    this.drivers = visit(query);
  }

  /** About how many rows drive the statement. */
  long drivers() {
    return drivers;
  }

  boolean isSmall() {
    return drivers <= HeldRows.MOST;
  }

  /** Whether the driver is so much smaller than a table that the table should not be read whole. */
  boolean areFewBeside(ServerTable table) {
    return drivers > 0 && wantsIndex(new Lookup(table, List.of(), drivers));
  }

  /** Whether some table is so much larger than its driver that it should not be read whole. */
  boolean wantsIndexes() {
    return !scansScratch && lookups.stream().anyMatch(Lookups::wantsIndex);
  }

  private static boolean wantsIndex(Lookup lookup) {
    return lookup.probes() * ROWS_PER_PROBE < lookup.table().count();
  }

  /**
   * Gives up the indexes if they are all for scratch tables that no statement has searched yet. To
   * build one costs several passes, and most such tables are searched only once.
   */
  void scanScratchOnce() {
    List<ServerTable> searched =
        lookups.stream().filter(Lookups::wantsIndex).map(Lookup::table).toList();
    scansScratch =
        !searched.isEmpty()
            && searched.stream().allMatch(table -> scratch.contains(table) && !table.wasSearched());
    searched.forEach(ServerTable::noteSearch);
  }

  /**
   * A join on several columns is taken to give next to no rows, and a loop over them to be free.
   */
  boolean avoidsLoops() {
    return scansScratch || (!wantsIndexes() && !isSmall());
  }

  /**
   * Whether the server must be told to follow the indexes. It has no statistics of {@link
   * OverlaidRows}, and would pass over all of them for a few.
   */
  boolean needsLoops() {
    return readsOverlay
        && isSmall()
        && wantsIndexes()
        && lookups.stream().allMatch(Lookups::isQuick);
  }

  private static boolean isQuick(Lookup lookup) {
    return lookup.table().count() <= HeldRows.MOST
        || lookup.table().indexes().stream()
            .anyMatch(index -> lookup.keys().contains(index.keys().get(0)));
  }

  List<Lookup> all() {
    return lookups;
  }

  /** The tables whose statistics decide a join. */
  Set<ServerTable> joined() {
    return joined;
  }

  private long visit(Query query) {
    if (query instanceof Query.Sum sum) {
      return sum.terms().stream().mapToLong(this::visit).max().orElse(0);
    } else if (query instanceof Query.With with) {
      defined.put(with.name(), visit(with.definition()));
      return visit(with.body());
    } else if (query instanceof Query.Limited limited) {
      return visit(limited.query());
    } else if (query instanceof Query.Sampled) {
      return UNBOUNDED;
    } else if (query instanceof Query.Sorted sorted) {
      return visit(sorted.query());
    } else if (query instanceof GroupedQuery grouped) {
      long input = visit(grouped.input());
      if (grouped instanceof GroupedQuery.Merged merged && input > 0) {
        note(merged.stored(), keys(1, merged.match(), Set.of(0)), input);
      }
      return input;
    }
    throw new IllegalArgumentException("PostgreSQL does not run " + query);
  }

  private long visit(Term term) {
    List<Integer> open = new ArrayList<>();
    Set<Integer> bound = new HashSet<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan) {
        if (scan.table().isScratch() && size(scan.table()) == 0) {
          return 0;
        }
        open.add(atom);
      }
    }
    open.sort(Comparator.comparingLong(atom -> size(table(term, atom))));
    Optional<Integer> driver = open.stream().filter(atom -> drives(table(term, atom))).findFirst();
    long largest = open.isEmpty() ? 1 : size(table(term, open.get(open.size() - 1)));
    long probes =
        driver
            .map(atom -> size(table(term, atom)))
            .orElse(largest <= HeldRows.MOST ? Math.max(1, largest) : UNBOUNDED);
    while (term.atoms().size() > 1 && !open.isEmpty()) {
      int next =
          bound.isEmpty()
              ? driver.orElse(open.get(0))
              : open.stream()
                  .filter(atom -> joins(atom, term, bound))
                  .findFirst()
                  .orElse(open.get(0));
      note(
          table(term, next),
          bound.isEmpty() ? List.of() : keys(next, term.conditions(), bound),
          probes);
      open.remove((Integer) next);
      bound.add(next);
      bindGenerators(term, bound);
    }
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Absent absent) {
        note(absent.table(), keys(atom, absent.match(), bound), probes);
      }
    }
    return probes;
  }

  private static void bindGenerators(Term term, Set<Integer> bound) {
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Generator generator
          && generator.expressions().stream().allMatch(operand -> isKnown(operand, bound))) {
        bound.add(atom);
      }
    }
  }

  /** Whether an equality ties the atom to bound ones, and not just to a constant. */
  static boolean joins(int atom, Term term, Set<Integer> bound) {
    return keys(atom, term.conditions(), bound).size()
        > keys(atom, term.conditions(), Set.of()).size();
  }

  static List<Index.Key> keys(int atom, List<Expr> conditions, Set<Integer> bound) {
    List<Index.Key> keys = new ArrayList<>();
    for (Expr condition : conditions) {
      if (condition instanceof Expr.Call call
          && (call.function() == Function.EQUAL || call.function() == Function.SAME)) {
        for (int side = 0; side < 2; side++) {
          if (call.arguments().get(side) instanceof Expr.Field field
              && field.atom() == atom
              && field.column() != Expr.Field.TALLY
              && isKnown(call.arguments().get(1 - side), bound)) {
            keys.add(new Index.Key(field.column(), call.function() == Function.SAME));
          }
        }
      }
    }
    return keys;
  }

  private static boolean isKnown(Expr value, Set<Integer> bound) {
    return value instanceof Expr.Field field
        ? bound.contains(field.atom())
        : value.fields().allMatch(field -> bound.contains(field.atom()));
  }

  private void note(Table table, List<Index.Key> keys, long probes) {
    BoundRows rows = defined.containsKey(table) ? null : tables.apply(table).orElse(null);
    if (rows instanceof ServerTable real) {
      note(real, keys, probes);
      if (table.isScratch()) {
        scratch.add(real);
      }
    } else if (rows instanceof OverlaidRows overlaid) {
      note(overlaid.stored(), keys, probes);
      note(overlaid.own(), keys, probes);
      readsOverlay = true;
    }
  }

  private void note(ServerTable real, List<Index.Key> keys, long probes) {
    joined.add(real);
    if (!keys.isEmpty()) {
      lookups.add(new Lookup(real, keys, probes));
    }
  }

  private static Table table(Term term, int atom) {
    return ((Atom.Read) term.atoms().get(atom)).table();
  }

  private static boolean drives(Table table) {
    return table.isScratch() || table.isChange();
  }

  private long size(Table table) {
    Long size = defined.get(table);
    return size != null ? size : tables.apply(table).map(BoundRows::count).orElse(0L);
  }
}
