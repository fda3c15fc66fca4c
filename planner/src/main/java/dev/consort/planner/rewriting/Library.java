package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.planner.costs.JoinCosts;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.costs.Sizes;
import dev.consort.planner.costs.Work;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Shapes;
import dev.consort.planner.equivalence.Sum;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the searches for one node share: interned terms, their prices, and helper tables. */
public final class Library implements Sizes {
  /** Of the views that a term could use, only the smallest so many are tried. */
  private static final int MOST_VIEWS = 24;

  private static final String HELPER = "#helper";

  private record Helper(Sum sum, double rows) {}

  private final Stock stock;
  private final Prices prices;
  private final Shapes shapes;
  private final Map<Sum, Table> helperTables = new HashMap<>();
  private final Map<Table, Helper> helpers = new HashMap<>();
  private final Map<Shape, Work> work = new HashMap<>();
  private final Map<Shape, List<Overlap>> overlaps = new HashMap<>();

  public Library(Stock stock, Prices prices) {
    this.stock = stock;
    this.prices = prices;
    this.shapes =
        new Shapes((table, column) -> helpers.containsKey(table) || stock.canBeNull(table, column));
  }

  public Shapes shapes() {
    return shapes;
  }

  Stock stock() {
    return stock;
  }

  @Override
  public double rows(Table table) {
    Helper helper = helpers.get(table);
    return helper == null ? stock.rows(table) : helper.rows();
  }

  @Override
  public Optional<Profile> profile(Table table, Expr.Field column) {
    return helpers.containsKey(table) ? Optional.empty() : stock.profile(table, column);
  }

  public Work work(Shape shape) {
    return work.computeIfAbsent(shape, unused -> JoinCosts.of(shape, this, prices));
  }

  /** What evaluating a sum and its helpers gives and takes. */
  public SumEstimate flow(Sum sum) {
    double gained = 0;
    double lost = 0;
    double millis = 0;
    boolean isPlain = true;
    for (Shape shape : sum.shapes()) {
      Work each = work(shape);
      boolean adds = sum.coefficient(shape) > 0;
      gained += adds ? each.rows() : 0;
      lost += adds ? 0 : each.rows();
      millis += each.millis();
      isPlain &= sum.coefficient(shape) == 1 && shape.term().isPositive();
    }
    for (Sum helper : helpersOf(sum).values()) {
      millis += prices.statements(1);
      for (Shape shape : helper.shapes()) {
        millis += work(shape).millis() + prices.grouping(work(shape).rows(), work(shape).rows());
      }
    }
    return new SumEstimate(gained, lost, millis, isPlain);
  }

  public Rewriting rewriting(Sum sum) {
    Map<Table, List<Term>> tables = new LinkedHashMap<>();
    helpersOf(sum).forEach((table, helper) -> tables.put(table, helper.terms()));
    return new Rewriting(tables, sum.terms());
  }

  /** The table of a sum's net, which should have about so many rows. */
  Table helper(Sum sum, double rows) {
    Table table =
        helperTables.computeIfAbsent(
            sum, unused -> new Table(HELPER, String.valueOf(helperTables.size() + 1)));
    helpers.putIfAbsent(table, new Helper(sum, rows));
    return table;
  }

  private Map<Table, Sum> helpersOf(Sum sum) {
    Map<Table, Sum> used = new LinkedHashMap<>();
    for (Shape shape : helpers.isEmpty() ? Set.<Shape>of() : sum.shapes()) {
      for (Table table : tables(shape.term())) {
        Helper helper = helpers.get(table);
        if (helper != null) {
          used.putAll(helpersOf(helper.sum()));
          used.put(table, helper.sum());
        }
      }
    }
    return used;
  }

  /** The ways in which a term of some view is part of this one. */
  List<Overlap> overlaps(Shape shape) {
    return overlaps.computeIfAbsent(
        shape,
        unused -> {
          List<Table> tables = tables(shape.term());
          return tables.stream()
              .flatMap(table -> stock.viewsReading(table).stream())
              .filter(
                  view -> view.terms().stream().anyMatch(term -> tables.containsAll(tables(term))))
              .distinct()
              .sorted(Comparator.comparingDouble(view -> rows(view.scan().table())))
              .limit(MOST_VIEWS)
              .flatMap(view -> Overlap.of(shape, view, this).stream())
              .toList();
        });
  }

  private static List<Table> tables(Term term) {
    return term.reads().map(Atom.Read::table).distinct().toList();
  }
}
