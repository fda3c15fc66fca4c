package dev.consort.planner.costs;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Spellings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Estimates one term, as a database would run it: from the smallest input, joining greedily. */
public final class JoinCosts {
  private static final double PIECES_PER_TEXT = 3;

  /** Even where every key should have a partner, a few are expected to lack one. */
  private static final double FEWEST_UNMATCHED = 0.05;

  private final Term term;

  private final Selectivity selectivity;
  private final Prices prices;
  private final Set<Integer> joined = new HashSet<>();
  private final Map<Integer, Double> passing = new TreeMap<>();

  /** Per join key, by the first side of its equalities, the values that each atom has of it. */
  private final Map<Expr, Map<Integer, Double>> keys = new LinkedHashMap<>();

  private double rows = 1;
  private double millis;

  private JoinCosts(Shape shape, Sizes sizes, Prices prices) {
    this.term = shape.term();

    this.selectivity = new Selectivity(term, sizes);
    this.prices = prices;
  }

  public static Work of(Shape shape, Sizes sizes, Prices prices) {
    return new JoinCosts(shape, sizes, prices).estimate();
  }

  /** At most how many different values these columns of a term's head take together. */
  public static double distinct(Term term, List<Integer> columns, Sizes sizes) {
    Selectivity selectivity = new Selectivity(term, sizes);
    return columns.stream()
        .mapToDouble(column -> selectivity.distinct(term.head().get(column)))
        .reduce(1, (a, b) -> a * b);
  }

  private Work estimate() {
    List<Integer> left = new ArrayList<>(Atoms.where(term, Atom.Scan.class::isInstance));
    List<Expr> others = sortConditions(left);
    while (!left.isEmpty()) {
      Integer next = Collections.min(left, Comparator.comparingDouble(this::rowsWith));
      left.remove(next);
      join(next);
    }
    rows *= selectivity.of(others);
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Absent absent) {
        exclude(absent, atom);
      } else if (term.atoms().get(atom) instanceof Atom.Generator) {
        rows *= PIECES_PER_TEXT;
        millis += prices.computing(rows * 0.3);
      }
    }
    return new Work(rows, millis + prices.statements(0.3 * term.atoms().size()));
  }

  private double passing(int atom) {
    return passing.getOrDefault(atom, 1.0);
  }

  private void join(int atom) {
    double table = selectivity.rows(atom);
    double after = rowsWith(atom);
    millis +=
        joined.isEmpty()
            ? prices.scanning(table)
            : prices.joining(rows, table, passing(atom)) + prices.computing(0.04 * after);
    if (((Atom.Scan) term.atoms().get(atom)).reading() == Atom.Reading.BEFORE) {
      millis += prices.scanning(table);
    }
    rows = after;
    joined.add(atom);
  }

  private double rowsWith(int atom) {
    double divisor = 1;
    double largest = selectivity.rows(atom);
    for (Map<Integer, Double> key : keys.values()) {
      Double mine = key.get(atom);
      double theirs = Double.POSITIVE_INFINITY;
      for (Map.Entry<Integer, Double> side : key.entrySet()) {
        if (mine != null && joined.contains(side.getKey())) {
          theirs = Math.min(theirs, side.getValue());
          largest = Math.max(largest, selectivity.rows(side.getKey()));
        }
      }
      divisor *= mine == null || Double.isInfinite(theirs) ? 1 : Math.max(mine, theirs);
    }
    return rows * passing(atom) / Math.min(divisor, Math.max(1, largest));
  }

  /** Sorts the conditions into those on one scan and joins, and gives the others. */
  private List<Expr> sortConditions(List<Integer> scans) {
    Map<List<Integer>, List<Expr>> byAtoms = new LinkedHashMap<>();
    term.conditions()
        .forEach(
            condition ->
                byAtoms
                    .computeIfAbsent(Atoms.readBy(condition), atoms -> new ArrayList<>())
                    .add(condition));
    for (int atom : scans) {
      passing.put(
          atom,
          selectivity.rows(atom) * selectivity.of(byAtoms.getOrDefault(List.of(atom), List.of())));
    }
    List<Expr> others = new ArrayList<>();
    byAtoms.forEach(
        (atoms, conditions) -> {
          for (Expr condition : atoms.size() > 1 ? conditions : List.<Expr>of()) {
            List<Expr> sides = joinSides(condition);
            if (sides.isEmpty()) {
              others.add(condition);
            }
            for (Expr side : sides) {
              int atom = Atoms.readBy(side).get(0);
              keys.computeIfAbsent(sides.get(0), key -> new TreeMap<>())
                  .merge(
                      atom,
                      Math.min(selectivity.distinct(side), Math.max(1, passing(atom))),
                      Math::min);
            }
          }
        });
    return others;
  }

  private static List<Expr> joinSides(Expr condition) {
    List<Expr> sides =
        Stream.of(Function.EQUAL, Function.SAME)
            .flatMap(test -> Spellings.operands(condition, test).stream())
            .toList();
    return sides.stream().allMatch(side -> Atoms.readBy(side).size() == 1) ? sides : List.of();
  }

  private void exclude(Atom.Absent absent, int atom) {
    double table = selectivity.rows(atom);
    double keys =
        absent.match().stream()
            .flatMap(Expr::fields)
            .filter(field -> field.atom() != atom)
            .mapToDouble(selectivity::distinct)
            .reduce(1, (a, b) -> a * b);
    millis += prices.joining(rows, table, table);
    if (absent.reading() == Atom.Reading.BEFORE) {
      millis += prices.grouping(table, table);
    }
    rows *= Math.max(FEWEST_UNMATCHED, 1 - table / keys);
  }
}
