package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows of part of a query: a sum of branches that give values to the same variables. It may
 * read the variables of other rows, and then stands for a different bag beside each of those.
 *
 * <p>That one idea serves every join and subquery. In {@code a LEFT JOIN b ON a.x = b.x}, the rows
 * {@code b WHERE a.x = b.x} read {@code a.x}; adding a row of nulls for when they are absent, and
 * multiplying by {@code a}, gives
 *
 * <pre>
 *   a, b where a.x = b.x                  gives a.x, b.y
 * + a, absent keys matching keys.x = a.x  gives a.x, null
 * </pre>
 */
public final class Rows {
  /** One row, of no columns. */
  public static final Rows UNIT = new Rows(List.of(), List.of(OpenTerm.UNIT), true);

  private final Set<Field> variables;
  private final List<OpenTerm> branches;
  private final boolean exactlyOne;

  private Rows(List<Field> variables, List<OpenTerm> branches, boolean exactlyOne) {
    this.variables = new LinkedHashSet<>(variables);
    this.branches = branches;
    this.exactlyOne = exactlyOne;
  }

  static Rows of(List<Field> variables, List<OpenTerm> branches) {
    return new Rows(variables, branches, false);
  }

  /** The first columns of a node. */
  public static Rows scan(String node, List<Field> columns) {
    Map<Field, Expr> values = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      values.put(columns.get(i), new Field(0, i, columns.get(i).type()));
    }
    return of(columns, List.of(new OpenTerm(List.of(Atom.scan(node)), List.of(), values)));
  }

  /** All the rows of each part. The parts have the same variables. */
  public static Rows sum(List<Rows> parts) {
    return of(
        parts.get(0).variables(), parts.stream().flatMap(part -> part.branches.stream()).toList());
  }

  public List<Field> variables() {
    return List.copyOf(variables);
  }

  public boolean defines(Field variable) {
    return variables.contains(variable);
  }

  public Rows where(Expr condition) {
    return where(List.of(condition));
  }

  public Rows where(List<Expr> conditions) {
    return conditions.isEmpty()
        ? this
        : of(variables(), branches.stream().flatMap(it -> it.where(conditions).stream()).toList());
  }

  /** The same rows with only these columns. */
  public Rows select(List<Field> columns, List<? extends Expr> values) {
    List<OpenTerm> selected =
        branches.stream()
            .map(
                branch -> {
                  Map<Field, Expr> given = new LinkedHashMap<>();
                  for (int i = 0; i < columns.size(); i++) {
                    given.put(columns.get(i), branch.resolve(values.get(i)));
                  }
                  return branch.giving(given);
                })
            .toList();
    return new Rows(columns, selected, exactlyOne);
  }

  public Rows select(List<Field> columns) {
    return select(columns, columns);
  }

  /** The same rows with more columns. */
  public Rows with(List<Field> columns, List<? extends Expr> values) {
    return select(
        Stream.concat(variables.stream(), columns.stream()).toList(),
        Stream.<Expr>concat(variables.stream(), values.stream()).toList());
  }

  public Rows with(Field column, Expr value) {
    return with(List.of(column), List.of(value));
  }

  Rows withNulls(List<Field> columns) {
    return with(columns, columns.stream().map(column -> Expr.nullOf(column.type())).toList());
  }

  /** The product with rows that may read these, multiplied out whatever its size. */
  Rows times(Rows right) {
    return new Rows(
        Stream.concat(variables.stream(), right.variables.stream()).toList(),
        branches.stream()
            .flatMap(left -> right.branches.stream().flatMap(it -> left.join(it).stream()))
            .toList(),
        exactlyOne && right.exactlyOne);
  }

  /** The same rows, known to number exactly one beside any outer row. */
  Rows asExactlyOne() {
    return new Rows(variables(), branches, true);
  }

  boolean isExactlyOne() {
    return exactlyOne;
  }

  List<OpenTerm> branches() {
    return branches;
  }

  /** The variables of other rows that these read. */
  List<Field> outerVariables() {
    return expressions().flatMap(Variables::in).distinct().toList();
  }

  /** Whether telling which rows there are can be an error. */
  public boolean hasFailingCondition() {
    return branches.stream().flatMap(it -> it.conditions().stream()).anyMatch(Expr::canFail);
  }

  Stream<Expr> expressions() {
    return branches.stream().flatMap(OpenTerm::expressions);
  }
}
