package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.planner.groups.GroupedNulls;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Follows the nulls seen in sources through a stratum, to learn which columns can hold one. */
public final class Nullability {
  private final Situation situation;
  private final Map<String, List<Boolean>> own = new TreeMap<>();

  private Nullability(Situation situation) {
    this.situation = situation;
  }

  static Nullability of(Stratum stratum, Situation situation) {
    Nullability nullability = new Nullability(situation);
    for (Node node : stratum.nodes()) {
      Statistics known =
          situation.keepsShape(node)
              ? situation.statistics(node.name())
              : Statistics.empty(node.types().size());
      nullability.own.put(node.name(), known.nullable());
    }
    boolean grew = true;
    while (grew) {
      grew = false;
      for (Node node : stratum.nodes()) {
        List<Boolean> wider = nullability.widened(node);
        grew |= !wider.equals(nullability.own.put(node.name(), wider));
      }
    }
    return nullability;
  }

  Map<String, List<Boolean>> byNode() {
    return Collections.unmodifiableMap(own);
  }

  public Matching matching(Node node) {
    return new Matching(node.types(), columnsOf(node.name()));
  }

  /** Whether some term can give a null in this column of its head. */
  public boolean canBeNull(List<Term> terms, int column) {
    return terms.stream()
        .anyMatch(term -> canBeNull(term.head().get(column), term, provenNotNull(term)));
  }

  /** Turns each null-safe equality whose sides cannot be null into a plain one. */
  public List<Term> sharpen(List<Term> terms) {
    return terms.stream().map(term -> term.mapExpressions(expr -> sharpen(expr, term))).toList();
  }

  private Expr sharpen(Expr expr, Term term) {
    return expr.rewrite(
        part ->
            part instanceof Expr.Call call
                    && call.function() == Function.SAME
                    && call.arguments().stream().noneMatch(side -> canBeNull(side, term, Set.of()))
                ? new Expr.Call(Function.EQUAL, call.arguments(), Type.BOOL)
                : part);
  }

  private List<Boolean> widened(Node node) {
    List<Boolean> known = columnsOf(node.name());
    return IntStream.range(0, known.size())
        .mapToObj(column -> known.get(column) || givesNull(node, column))
        .toList();
  }

  private boolean givesNull(Node node, int column) {
    return node instanceof Node.Grouped grouped
        ? GroupedNulls.canBeNull(grouped, column, input -> canBeNull(node.input(), input))
        : canBeNull(node.input(), column);
  }

  private List<Boolean> columnsOf(String node) {
    List<Boolean> columns = own.get(node);
    return columns != null ? columns : situation.statistics(node).nullable();
  }

  private boolean canBeNull(Expr expr, Term term, Set<Expr> notNull) {
    if (notNull.contains(expr)) {
      return false;
    }
    if (expr instanceof Expr.Field field) {
      return term.atoms().get(field.atom()) instanceof Atom.Read read
          && columnsOf(read.table().node()).get(field.column());
    }
    if (expr instanceof Expr.Call call) {
      Predicate<Expr> nullable = argument -> canBeNull(argument, term, notNull);
      return switch (call.function().nulls()) {
        case NEVER -> false;
        case STRICT -> call.arguments().stream().anyMatch(nullable);
        case MAYBE ->
            call.function() != Function.COALESCE || call.arguments().stream().allMatch(nullable);
      };
    }
    return ((Expr.Literal) expr).value() == null;
  }

  /** What cannot be null where the term's conditions are true. */
  private static Set<Expr> provenNotNull(Term term) {
    Set<Expr> notNull = new HashSet<>();
    for (Expr condition : term.conditions()) {
      boolean saysSo =
          condition instanceof Expr.Call call && call.function() == Function.IS_NOT_NULL;
      addWithArguments(saysSo ? ((Expr.Call) condition).arguments().get(0) : condition, notNull);
    }
    return notNull;
  }

  private static void addWithArguments(Expr expr, Set<Expr> notNull) {
    notNull.add(expr);
    if (expr instanceof Expr.Call call && call.function().nulls() == Function.Nulls.STRICT) {
      call.arguments().forEach(argument -> addWithArguments(argument, notNull));
    }
  }
}
