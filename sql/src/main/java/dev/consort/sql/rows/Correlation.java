package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Call;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Function;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rows made fit to store. Rows that read outer variables are a different bag for each outer row, so
 * all those bags are stored together, told apart by extra key columns.
 *
 * <pre>
 * b where b.x = a.x   is stored as   b keyed by b.x
 * b where b.x &lt; a.x   is stored as   (distinct a.x) d, b where b.x &lt; d.x, keyed by d.x
 * </pre>
 *
 * @param rows the rows with their keys, reading no outer variable
 * @param links the conditions that pick one outer row's bag
 */
record Correlation(Rows rows, List<Field> keys, List<Expr> links) {
  /**
   * @param askedOnly whether an expression that can fail must be kept from keys that no outer row
   *     asks for
   */
  static Correlation of(Rows rows, Context context, boolean askedOnly) {
    if (rows.outerVariables().isEmpty()) {
      return new Correlation(rows, List.of(), List.of());
    }
    List<Expr> outerOnly =
        rows.branches().get(0).conditions().stream()
            .filter(Variables::areAllOf)
            .filter(it -> rows.branches().stream().allMatch(all -> all.conditions().contains(it)))
            .toList();
    Rows rest =
        Rows.of(
            rows.variables(), rows.branches().stream().map(it -> without(it, outerOnly)).toList());
    Correlation keyed = new Correlation(rest, List.of(), outerOnly).keyedByEqualities(context);
    boolean risky = askedOnly && keyed.rows.expressions().anyMatch(Expr::canFail);
    return keyed.rows.outerVariables().isEmpty() && !risky ? keyed : keyedByValues(rows, context);
  }

  List<Field> withKeys(List<Field> columns) {
    return Stream.concat(columns.stream(), keys.stream()).toList();
  }

  /** One outer row's part of a node that has these columns, the keys among them. */
  Rows read(String node, List<Field> columns, List<Field> wanted) {
    return Rows.scan(node, columns).where(links).select(wanted);
  }

  private static Correlation keyedByValues(Rows rows, Context context) {
    List<Field> outer = rows.outerVariables();
    List<Field> keys = context.variables().freshFor(outer);
    List<Expr> links = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Field variable = outer.get(i);
      boolean neverNull =
          rows.branches().stream()
              .allMatch(it -> equality(it, variable).filter(Correlation::rejectsNull).isPresent());
      links.add(Expr.test(neverNull ? Function.EQUAL : Function.SAME, keys.get(i), variable));
    }
    return new Correlation(context.valuesOf(outer).times(rows).with(keys, outer), keys, links);
  }

  private Correlation keyedByEqualities(Context context) {
    // A split reads only earlier atoms, which an outer value's equal need not be among.
    if (rows.branches().stream()
        .flatMap(branch -> branch.atoms().stream())
        .filter(Atom.Generator.class::isInstance)
        .flatMap(atom -> atom.expressions().stream())
        .flatMap(Variables::in)
        .findAny()
        .isPresent()) {
      return this;
    }
    List<Expr> candidates =
        rows.branches().stream()
            .limit(1)
            .flatMap(branch -> branch.conditions().stream())
            .flatMap(it -> it instanceof Call call ? call.arguments().stream() : Stream.of())
            .filter(Variables::areAllOf)
            .toList();
    for (Expr outer : candidates) {
      if (rows.branches().stream().allMatch(branch -> equality(branch, outer).isPresent())) {
        return keyedBy(outer, context.fresh(outer.type())).keyedByEqualities(context);
      }
    }
    return this;
  }

  private Correlation keyedBy(Expr outer, Field key) {
    List<OpenTerm> branches = new ArrayList<>();
    boolean neverNull = true;
    for (OpenTerm branch : rows.branches()) {
      Call equality = equality(branch, outer).orElseThrow();
      Expr inner = otherSide(equality, outer);
      neverNull &= rejectsNull(equality);
      OpenTerm rest =
          without(branch, List.of(equality))
              .map(it -> it.rewrite(p -> p.equals(outer) ? inner : p));
      Map<Field, Expr> values = new LinkedHashMap<>(rest.values());
      values.put(key, inner);
      Expr present =
          rejectsNull(equality) ? Expr.test(Function.IS_NOT_NULL, inner) : ThreeValuedLogic.TRUE;
      rest.giving(values).where(List.of(present)).ifPresent(branches::add);
    }
    Expr link = Expr.test(neverNull ? Function.EQUAL : Function.SAME, key, outer);
    return new Correlation(
        Rows.of(plus(rows.variables(), key), branches), plus(keys, key), plus(links, link));
  }

  /** A condition that equates an outer expression with one that reads no outer variable. */
  private static Optional<Call> equality(OpenTerm branch, Expr outer) {
    return branch.conditions().stream()
        .flatMap(it -> it instanceof Call call ? Stream.of(call) : Stream.of())
        .filter(ThreeValuedLogic::isEquality)
        .filter(call -> call.arguments().contains(outer))
        .filter(call -> Variables.in(otherSide(call, outer)).findAny().isEmpty())
        .filter(call -> otherSide(call, outer).type().equals(outer.type()))
        .findFirst();
  }

  private static boolean rejectsNull(Call equality) {
    return equality.function() == Function.EQUAL;
  }

  private static Expr otherSide(Call equality, Expr side) {
    return equality.arguments().get(equality.arguments().get(0).equals(side) ? 1 : 0);
  }

  private static OpenTerm without(OpenTerm branch, List<Expr> conditions) {
    List<Expr> rest = branch.conditions().stream().filter(it -> !conditions.contains(it)).toList();
    return new OpenTerm(branch.atoms(), rest, branch.values());
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
