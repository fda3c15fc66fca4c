package dev.consort.planner.rewriting;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.equivalence.Sum;
import dev.consort.planner.equivalence.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Views and sizes set by hand. Tables named {@code big…} have a million rows, and others ten. */
final class Shelf implements Stock {
  private final List<View> views = new ArrayList<>();
  private final Set<List<?>> keys = new HashSet<>();
  final Library library =
      new Library(this, new Prices(new Traits(Set.of(Traits.Ability.CLOSURES), 1, 6, 250)));

  Shelf bag(String name, String... terms) {
    views.add(new View(Atom.scan(name), Terms.of(terms)));
    return this;
  }

  Shelf set(String name, String... terms) {
    views.add(new View(Atom.weighted(Table.rows(name)), Terms.of(terms)));
    return this;
  }

  Shelf key(String table, int column) {
    keys.add(List.of(Table.rows(table), List.of(new Expr.Field(0, column, Type.INT))));
    return this;
  }

  Sum sum(String... terms) {
    return library.shapes().sum(Terms.of(terms));
  }

  /** What a move makes of the first of some terms. */
  List<Sum> apply(Function<Library, Move> move, String... terms) {
    return move.apply(library).apply(sum(terms), sum(terms[0]).coefficients().firstKey());
  }

  @Override
  public List<View> viewsReading(Table table) {
    return views;
  }

  @Override
  public List<View> viewsIn(Table table) {
    return views.stream().filter(view -> view.scan().table().equals(table)).toList();
  }

  @Override
  public boolean canBeNull(Table table, int column) {
    return !table.node().equals("full");
  }

  @Override
  public boolean isKey(Table table, List<Expr> columns) {
    return keys.contains(List.of(table, columns));
  }

  @Override
  public double rows(Table table) {
    return table.node().startsWith("big") ? 1e6 : 10;
  }

  @Override
  public Optional<Profile> profile(Table table, Expr.Field column) {
    return Optional.of(new Profile((long) rows(table), 10, 0, 0, 9));
  }
}
