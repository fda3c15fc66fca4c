package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides whether two definitions give the same rows, as often, over all data.
 *
 * <p>Like terms cancel. What is left may still be zero, as {@code X <= Y} is {@code X < Y} plus
 * {@code X = Y}. So each remaining term is split by the order of the values that any of them
 * compares, and the pieces cancel in turn. A yes is always right; a no may mean too many pieces.
 */
public final class Equivalence {
  private static final int MOST_PIECES = 400;

  private Equivalence() {}

  /** A column wherever it is read, or a constant. */
  private sealed interface Operand {}

  private record ColumnOf(Atom scan, int column, Type type) implements Operand {}

  private record Constant(Expr value) implements Operand {}

  public static boolean holds(Stratum one, Stratum other) {
    return one.getClass() == other.getClass()
        && one.names().equals(other.names())
        && IntStream.range(0, one.nodes().size())
            .allMatch(index -> holds(one.nodes().get(index), other.nodes().get(index)));
  }

  public static boolean holds(Node one, Node other) {
    return one.equals(other)
        || (one.function().equals(other.function()) && holds(one.input(), other.input()));
  }

  public static boolean holds(List<Term> one, List<Term> other) {
    Shapes shapes = new Shapes();
    Sum rest = shapes.difference(one, other);
    if (!couldCancel(rest)) {
      return false;
    }
    for (List<Operand> pair : compared(rest)) {
      List<Term> pieces = new ArrayList<>();
      for (Term term : rest.terms()) {
        pieces.addAll(split(term, pair));
        if (pieces.size() > MOST_PIECES) {
          return false;
        }
      }
      rest = shapes.sum(pieces);
    }
    return rest.isZero();
  }

  /**
   * Splitting leaves the atoms alone, and two terms that differ never split into the same pieces.
   */
  private static boolean couldCancel(Sum sum) {
    return sum.terms().stream()
        .collect(
            Collectors.groupingBy(term -> term.atoms().stream().map(Spellings::label).toList()))
        .values()
        .stream()
        .allMatch(
            alike ->
                alike.size() > 2
                    && alike.stream().map(term -> term.coefficient() > 0).distinct().count() == 2);
  }

  private static Set<List<Operand>> compared(Sum sum) {
    Set<List<Operand>> pairs = new LinkedHashSet<>();
    for (Term term : sum.terms()) {
      for (Expr condition : term.conditions()) {
        if (condition instanceof Expr.Call call
            && !sum.shapes().stream()
                .allMatch(shape -> shape.term().conditions().contains(condition))
            && (Order.isComparison(call) || call.function() == Function.IS_NULL)) {
          List<Operand> pair =
              call.arguments().stream().flatMap(side -> operand(side, term).stream()).toList();
          if (pair.size() == call.arguments().size()) {
            pairs.add(pair);
          }
        }
      }
    }
    return pairs;
  }

  private static Optional<Operand> operand(Expr side, Term term) {
    if (side instanceof Expr.Field field) {
      return Optional.of(
          new ColumnOf(term.atoms().get(field.atom()), field.column(), field.type()));
    }
    return side instanceof Expr.Literal ? Optional.of(new Constant(side)) : Optional.empty();
  }

  private static List<Term> split(Term term, List<Operand> pair) {
    List<Term> pieces = List.of(term);
    for (Expr left : occurrences(pair.get(0), term)) {
      for (Expr right : pair.size() == 1 ? List.of(left) : occurrences(pair.get(1), term)) {
        List<List<Expr>> cases =
            new ArrayList<>(Conjuncts.unless(Expr.test(Function.LESS_OR_EQUAL, left, right)));
        cases.add(List.of(Expr.test(Function.LESS, left, right)));
        cases.add(List.of(Expr.test(Function.EQUAL, left, right)));
        pieces =
            pieces.stream()
                .flatMap(piece -> cases.stream().map(piece::where))
                .filter(piece -> !Conditions.of(piece.conditions()).neverHold())
                .toList();
        if (pieces.size() > MOST_PIECES) {
          return pieces;
        }
      }
    }
    return pieces;
  }

  private static List<Expr> occurrences(Operand operand, Term term) {
    if (operand instanceof ColumnOf column) {
      return Atoms.where(term, column.scan()::equals).stream()
          .<Expr>map(atom -> new Expr.Field(atom, column.column(), column.type()))
          .toList();
    }
    return List.of(((Constant) operand).value());
  }
}
