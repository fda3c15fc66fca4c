package dev.consort.planner.equivalence;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A conjunction in normal form. Fields that are equated form a class, which its least field stands
 * for everywhere else. Comparisons are closed under transitivity and then cut down to those that no
 * others imply, so {@code X <= Y, Y <= X, Y < 5, X < 9} becomes {@code X = Y, X <= 4}.
 *
 * <p>Nothing is inferred from a condition that can fail.
 */
public final class Conditions {
  private static final int MOST_ROUNDS = 5;
  private static final List<Expr> NEVER = List.of(Expr.of(false));

  private final Map<Expr.Field, Expr.Field> parents = new HashMap<>();
  private final Map<Expr.Field, Expr> constants = new HashMap<>();
  private final List<Expr> list;

  /** One round of normalising. What it infers may let another infer more. */
  private Conditions(List<Expr> given) {
    List<Expr> flat = given.stream().map(Spellings::tidy).flatMap(Conjuncts::of).toList();
    flat.forEach(this::learnEquality);
    List<Expr> stated = new ArrayList<>();
    for (Expr condition : flat) {
      stated.add(rewrite(condition));
    }
    list = reduced(stated);
  }

  public static Conditions of(List<Expr> conditions) {
    List<Expr> given = conditions;
    Conditions normal = new Conditions(given);
    for (int round = 1; round < MOST_ROUNDS && !normal.list.equals(given); round++) {
      given = normal.list;
      normal = new Conditions(given);
    }
    return normal;
  }

  public List<Expr> list() {
    return list;
  }

  public boolean neverHold() {
    return list.equals(NEVER);
  }

  public Conditions and(List<Expr> more) {
    return of(Stream.concat(list.stream(), more.stream()).toList());
  }

  /** The least field that these conditions equate with this one. */
  public Expr.Field leader(Expr.Field field) {
    Expr.Field parent = parents.get(field);
    return parent == null ? field : leader(parent);
  }

  /** The one spelling of an expression's value where these conditions hold. */
  public Expr rewrite(Expr expr) {
    return Spellings.tidy(parents.isEmpty() ? expr : expr.substitute(this::leader));
  }

  /** The same, but a bare field that is equated with a constant gives that. */
  public Expr valueOf(Expr expr) {
    Expr value = rewrite(expr);
    return value instanceof Expr.Field field ? constants.getOrDefault(field, value) : value;
  }

  /** Whether a condition is sure to be true wherever these are. */
  public boolean imply(Expr condition) {
    Expr stated = rewrite(condition);
    if (list.contains(stated) || list.contains(Spellings.tidy(condition))) {
      return true;
    }
    List<Expr> sides = Spellings.operands(stated, Function.EQUAL);
    if (isInterchangeable(sides)
        && sides.stream().allMatch(Expr.Field.class::isInstance)
        && !sides.get(0).equals(sides.get(1))) {
      // Fields that are known to be equal have one leader.
      return false;
    }
    return !stated.canFail()
        && (Spellings.operands(stated, Function.OR).stream().anyMatch(this::imply)
            || implyMembership(Spellings.operands(stated, Function.IN))
            || and(List.of(stated)).list.equals(list));
  }

  private boolean implyMembership(List<Expr> test) {
    return !test.isEmpty()
        && (test.subList(1, test.size()).contains(valueOf(test.get(0)))
            || list.stream()
                .map(condition -> Spellings.operands(condition, Function.IN))
                .anyMatch(
                    known ->
                        !known.isEmpty()
                            && known.get(0).equals(test.get(0))
                            && test.containsAll(known)));
  }

  /** Equal floats can still be told apart, as -0 from 0. */
  private static boolean isInterchangeable(List<Expr> sides) {
    return sides.size() == 2
        && sides.get(0).type().equals(sides.get(1).type())
        && !sides.get(0).type().equals(Type.FLOAT);
  }

  private void learnEquality(Expr condition) {
    List<Expr> sides = Spellings.operands(condition, Function.EQUAL);
    if (!isInterchangeable(sides) || !(sides.get(0) instanceof Expr.Field field)) {
      return;
    }
    if (sides.get(1) instanceof Expr.Field other) {
      unite(field, other);
    } else if (sides.get(1) instanceof Expr.Literal constant) {
      List.copyOf(constants.keySet()).stream()
          .filter(twin -> constant.equals(constants.get(twin)))
          .sorted(Spellings.ORDER)
          .findFirst()
          .ifPresent(twin -> unite(field, twin));
      constants.putIfAbsent(leader(field), constant);
    }
  }

  private void unite(Expr.Field one, Expr.Field other) {
    Expr.Field least = leader(one);
    Expr.Field merged = leader(other);
    if (Spellings.ORDER.compare(least, merged) > 0) {
      unite(other, one);
    } else if (!least.equals(merged)) {
      parents.put(merged, least);
      Expr constant = constants.remove(merged);
      if (constant != null) {
        constants.putIfAbsent(least, constant);
      }
    }
  }

  private List<Expr> reduced(List<Expr> stated) {
    Set<Expr> present = notNullWhere(stated);
    List<Expr.Call> comparisons = new ArrayList<>();
    Set<Expr> wantedPresent = new LinkedHashSet<>();
    Set<Expr> kept = new LinkedHashSet<>();
    for (Expr condition : stated) {
      List<Expr> alike = Spellings.operands(condition, Function.SAME);
      if (contradicts(condition, stated, present)) {
        return NEVER;
      } else if (Order.isComparison(condition)) {
        comparisons.add((Expr.Call) condition);
        wantedPresent.addAll(((Expr.Call) condition).arguments());
      } else if (condition.canFail()) {
        kept.add(condition);
      } else if (!Collections.disjoint(present, alike)) {
        kept.add(new Expr.Call(Function.EQUAL, alike, Type.BOOL));
      } else if (condition instanceof Expr.Call call && call.function() == Function.IS_NOT_NULL) {
        wantedPresent.addAll(call.arguments());
      } else {
        kept.add(condition);
      }
    }
    Order order = new Order(comparisons);
    if (order.isContradictory()) {
      return NEVER;
    }

    kept.addAll(order.fewest());
    parents.keySet().stream()
        .sorted(Spellings.ORDER)
        .forEach(
            field -> kept.add(Spellings.tidy(Expr.test(Function.EQUAL, field, valueOf(field)))));
    Set<Expr> evident = notNullWhere(List.copyOf(kept));
    wantedPresent.stream()
        .filter(value -> !evident.contains(value))
        .filter(value -> !(value instanceof Expr.Literal constant && constant.value() != null))
        .forEach(value -> kept.add(Expr.test(Function.IS_NOT_NULL, value)));
    return Spellings.sorted(kept);
  }

  private static boolean contradicts(Expr condition, List<Expr> stated, Set<Expr> present) {
    if (!(condition instanceof Expr.Call test)) {
      return condition instanceof Expr.Literal;
    }
    if (test.function() == Function.IS_NULL) {
      Expr value = test.arguments().get(0);
      return !test.canFail()
          && (present.contains(value)
              || (value instanceof Expr.Call call
                  && call.function().nulls() == Function.Nulls.NEVER));
    }
    return test.function() == Function.NOT
        && !test.canFail()
        && Spellings.operands(test.arguments().get(0), Function.IS_TRUE).stream()
            .anyMatch(stated::contains);
  }

  private static Set<Expr> notNullWhere(List<Expr> conditions) {
    Set<Expr> present = new HashSet<>();
    for (Expr condition : conditions) {
      if (!condition.canFail()) {
        List<Expr> tested = Spellings.operands(condition, Function.IS_NOT_NULL);
        addWithOperands(tested.isEmpty() ? condition : tested.get(0), present);
      }
    }
    return present;
  }

  private static void addWithOperands(Expr value, Set<Expr> present) {
    present.add(value);
    if (value instanceof Expr.Call call && call.function().nulls() == Function.Nulls.STRICT) {
      for (Expr operand : call.arguments()) {
        addWithOperands(operand, present);
      }
    }
  }
}
