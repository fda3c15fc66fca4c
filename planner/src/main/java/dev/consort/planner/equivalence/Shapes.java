package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Interns terms, so that those which mean the same are one object and cancel by lookup. */
public final class Shapes {
  private final Map<String, Shape> byKey = new HashMap<>();

  /** A search meets the same term by many ways. */
  private final Map<Term, Optional<Shape>> bySpelling = new HashMap<>();

  private final BiPredicate<Table, Integer> canBeNull;

  /** For terms over any data. */
  public Shapes() {
    this((table, column) -> true);
  }

  /** For terms over tables of which only some columns hold nulls. */
  public Shapes(BiPredicate<Table, Integer> canBeNull) {
    this.canBeNull = canBeNull;
  }

  /** A term's shape, or none if its conditions never hold. */
  public Optional<Shape> of(Term written) {
    return bySpelling.computeIfAbsent(
        simplified(Term.of(written.atoms(), written.conditions(), written.head())), this::intern);
  }

  private Optional<Shape> intern(Term term) {
    Conditions conditions = Conditions.of(term.conditions());
    if (conditions.neverHold()) {
      return Optional.empty();
    }
    Term canonical = Labelling.canonical(term, conditions);
    return Optional.of(
        byKey.computeIfAbsent(Spellings.key(canonical), key -> new Shape(byKey.size(), canonical)));
  }

  public Sum sum(List<Term> terms) {
    SortedMap<Shape, Long> coefficients = new TreeMap<>();
    for (Term term : terms) {
      of(term).ifPresent(shape -> coefficients.merge(shape, term.coefficient(), Long::sum));
    }
    return new Sum(coefficients);
  }

  /** One sum minus another. Terms that both spell alike cancel without being looked into. */
  public Sum difference(List<Term> plus, List<Term> minus) {
    Map<Term, Integer> counts = new LinkedHashMap<>();
    plus.forEach(term -> counts.merge(term.from(Origin.NONE), 1, Integer::sum));
    minus.forEach(term -> counts.merge(term.from(Origin.NONE), -1, Integer::sum));
    counts.values().removeIf(count -> count == 0);
    return sum(
        counts.entrySet().stream().map(each -> each.getKey().times(each.getValue())).toList());
  }

  /** The term with the tests for null settled that its tables settle. */
  public Term simplified(Term term) {
    return term.mapExpressions(expr -> expr.rewrite(part -> withoutNullTests(part, term)));
  }

  private Expr withoutNullTests(Expr expr, Term term) {
    if (expr instanceof Expr.Call call
        && call.function().nulls() == Function.Nulls.NEVER
        && call.arguments().stream().allMatch(operand -> isNeverNull(operand, term))) {
      return switch (call.function()) {
        case IS_NULL -> Expr.of(false);
        case IS_NOT_NULL -> Expr.of(true);
        case SAME -> new Expr.Call(Function.EQUAL, call.arguments(), Type.BOOL);
        default -> call;
      };
    }
    return expr;
  }

  private boolean isNeverNull(Expr expr, Term term) {
    if (expr instanceof Expr.Field field) {
      return term.atoms().get(field.atom()) instanceof Atom.Read read
          && !canBeNull.test(read.table(), field.column());
    }
    if (expr instanceof Expr.Call call) {
      return call.function().nulls() == Function.Nulls.STRICT
          && !call.canFail()
          && call.arguments().stream().allMatch(operand -> isNeverNull(operand, term));
    }
    return ((Expr.Literal) expr).value() != null;
  }
}
