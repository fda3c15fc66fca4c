package dev.consort.engine.spark;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.spark.warehouse.Range;
import dev.consort.engine.spark.warehouse.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;

/**
 * Finds the files of a table that a query can need. Where it equates a column with one of another
 * table, a file is needed only if its bounds meet that table's, so a small change reads few files.
 */
final class FilePruning {
  /** Past this many pairs of a file and a range, comparing costs more than it is likely to save. */
  private static final long MOST_PAIRS = 20_000_000;

  /** A column whose value must lie in one of some ranges. */
  record Demand(int column, List<Range> ranges) {}

  private final Tables tables;

  /** For each table, the demands of each place that reads it. */
  private final Map<Table, List<List<Demand>>> reads = new HashMap<>();

  /** The names that the query defines for itself. */
  private final Set<Table> defined = new HashSet<>();

  FilePruning(Tables tables, Query query) {
    this.tables = tables;
    visit(query);
  }

  TableRows needed(Table table) {
    TableRows rows = tables.get(table);
    List<List<Demand>> places = reads.get(table);
    return places == null
        ? rows
        : rows.keeping(file -> places.stream().anyMatch(demands -> allows(demands, file, rows)));
  }

  /** The part of a table, atom 0, that may match some keys, atom 1. */
  static TableRows matching(TableRows table, TableRows keys, List<Expr> match) {
    List<Demand> demands = demands(match, 0, key -> Optional.of(ranges(keys, key)));
    return table.keeping(file -> allows(demands, file, table));
  }

  private void visit(Query query) {
    if (query instanceof Query.Sum sum) {
      sum.terms().forEach(term -> visit(term, List.of()));
    } else if (query instanceof Query.With with) {
      visit(with.definition());
      defined.add(with.name());
      visit(with.body());
    } else if (query instanceof Query.Sorted sorted) {
      visit(sorted.query());
    } else if (query instanceof Query.Limited limited) {
      visit(limited.query());
    } else if (query instanceof Query.Sampled sampled) {
      read(sampled.table(), List.of());
    } else if (query instanceof GroupedQuery.Within within) {
      visit(within);
    } else if (query instanceof GroupedQuery grouped) {
      visit(grouped.input());
      if (grouped instanceof GroupedQuery.Merged merged) {
        read(merged.stored(), demands(merged.match(), 1, key -> groupKey(merged, key.column())));
      }
    }
  }

  private void visit(GroupedQuery.Within within) {
    read(within.keys(), List.of());
    if (within.input() instanceof Query.Sum sum && !defined.contains(within.keys())) {
      List<Demand> onHead =
          demands(
              within.match(), 0, key -> tables.find(within.keys()).map(keys -> ranges(keys, key)));
      sum.terms().forEach(term -> visit(term, onHead));
    } else {
      visit(within.input());
    }
  }

  private void visit(Term term, List<Demand> onHead) {
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Read read) {
        List<Expr> conditions =
            read instanceof Atom.Absent absent ? absent.match() : term.conditions();
        boolean hasFiles =
            tables.find(read.table()).filter(rows -> !rows.files().isEmpty()).isPresent();
        List<Demand> demands = new ArrayList<>();
        if (hasFiles) {
          demands.addAll(demands(conditions, atom, other -> values(term, other)));
        }
        for (Demand demand : onHead) {
          if (term.head().get(demand.column()) instanceof Expr.Field field
              && field.atom() == atom
              && field.column() != Expr.Field.TALLY) {
            demands.add(new Demand(field.column(), demand.ranges()));
          }
        }
        read(read.table(), demands);
        if (read.reading() == Atom.Reading.BEFORE) {
          read(Table.change(read.table().node()), List.of());
        }
      }
    }
  }

  private void read(Table table, List<Demand> demands) {
    reads.computeIfAbsent(table, unused -> new ArrayList<>()).add(demands);
  }

  /** The values that a change can give one key of a summary. */
  private Optional<List<Range>> groupKey(GroupedQuery.Merged merged, int key) {
    var grouping = merged.summary().grouping();
    if (grouping.hasSeveralSets() || !(merged.input() instanceof Query.Sum sum)) {
      return Optional.empty();
    }
    List<Range> all = new ArrayList<>();
    for (Term term : sum.terms()) {
      Optional<List<Range>> values =
          term.head().get(grouping.keys().get(key)) instanceof Expr.Field field
              ? values(term, field)
              : Optional.empty();
      if (values.isEmpty()) {
        return values;
      }
      all.addAll(values.get());
    }
    return Optional.of(all);
  }

  /** The values that a field can have, if it belongs to a table. */
  private Optional<List<Range>> values(Term term, Expr.Field field) {
    if (!(term.atoms().get(field.atom()) instanceof Atom.Scan scan)
        || defined.contains(scan.table())) {
      return Optional.empty();
    }
    List<Range> all = new ArrayList<>();
    tables.find(scan.table()).ifPresent(rows -> all.addAll(ranges(rows, field)));
    if (scan.reading() == Atom.Reading.BEFORE) {
      tables
          .find(Table.change(scan.table().node()))
          .ifPresent(rows -> all.addAll(ranges(rows, field)));
    }
    return Optional.of(all);
  }

  private static List<Range> ranges(TableRows rows, Expr.Field field) {
    return Range.in(rows, position(field, rows)).toList();
  }

  private static int position(Expr.Field field, TableRows rows) {
    return field.column() == Expr.Field.TALLY ? rows.shape().types().size() : field.column();
  }

  private static List<Demand> demands(
      List<Expr> conditions,
      int atom,
      java.util.function.Function<Expr.Field, Optional<List<Range>>> values) {
    List<Demand> demands = new ArrayList<>();
    for (Expr condition : conditions) {
      flag(condition, atom).ifPresent(demands::add);
      if (condition instanceof Expr.Call call
          && (call.function() == Function.EQUAL || call.function() == Function.SAME)) {
        for (int side = 0; side < 2; side++) {
          Expr other = call.arguments().get(1 - side);
          if (call.arguments().get(side) instanceof Expr.Field own
              && own.atom() == atom
              && own.column() != Expr.Field.TALLY) {
            if (other instanceof Expr.Literal literal) {
              demands.add(
                  new Demand(own.column(), List.of(Range.of(literal.value(), literal.type()))));
            } else if (other instanceof Expr.Field field && field.atom() != atom) {
              values
                  .apply(field)
                  .ifPresent(ranges -> demands.add(new Demand(own.column(), ranges)));
            }
          }
        }
      }
    }
    return demands;
  }

  /** What a condition demands that is just a column of an atom, or its negation. */
  private static Optional<Demand> flag(Expr condition, int atom) {
    boolean isNegated = condition instanceof Expr.Call call && call.function() == Function.NOT;
    Expr tested = isNegated ? ((Expr.Call) condition).arguments().get(0) : condition;
    return tested instanceof Expr.Field field && field.atom() == atom
        ? Optional.of(new Demand(field.column(), List.of(Range.of(!isNegated, Type.BOOL))))
        : Optional.empty();
  }

  private static boolean allows(List<Demand> demands, DataFile file, TableRows table) {
    return demands.stream()
        .filter(demand -> (long) demand.ranges().size() * table.files().size() <= MOST_PAIRS)
        .allMatch(
            demand ->
                demand.ranges().stream()
                    .anyMatch(Range.of(file, table.shape(), demand.column())::meets));
  }
}
