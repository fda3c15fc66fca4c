package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of {@code base UNION step}, where the step reads the rows so far: a set that reads
 * itself. If either part reads an outer query, the outer values are further columns of that set.
 */
public final class RecursiveRows {
  private final Context context;
  private final String node;
  private final List<Field> columns;

  public RecursiveRows(List<Type> types, Context context) {
    this.context = context;
    node = context.store().reserve("recursive");
    columns = types.stream().map(context::fresh).toList();
  }

  /** The variables under which both parts give their rows, and the result too. */
  public List<Field> columns() {
    return columns;
  }

  /** What the step reads. */
  public Rows soFar() {
    return Rows.scan(node, context.variables().freshFor(columns));
  }

  /** Whether each of a step's rows comes from one row so far, with nothing stored in between. */
  public boolean canRepeat(Rows step) {
    Set<String> readers = context.store().readersOf(node);
    return step.branches().stream()
        .allMatch(
            branch ->
                Collections.frequency(branch.atoms(), Atom.scan(node)) == 1
                    && branch.atoms().stream()
                        .noneMatch(
                            atom ->
                                atom instanceof Atom.Read read
                                    && readers.contains(read.table().node())));
  }

  /** The result, with each row once or, for {@code UNION ALL}, once per way of reaching it. */
  public Rows close(Rows base, Rows step, boolean all) {
    List<Field> outer = Rows.sum(List.of(base, step)).outerVariables();
    List<Field> keys = context.variables().freshFor(outer);
    List<Field> row = Stream.concat(columns.stream(), keys.stream()).toList();
    List<Field> parent = context.variables().freshFor(row);
    Rows first =
        (outer.isEmpty() ? base : context.valuesOf(outer).times(base))
            .with(keys, outer)
            .select(row);
    Rows next =
        Rows.of(
            Stream.concat(row.stream(), parent.stream()).toList(),
            step.branches().stream().map(it -> withParent(it, outer, keys, parent)).toList());
    context.store().addRecursive(node, Rows.sum(List.of(first, next)), row);
    Rows result =
        all
            ? new RecursivePaths(row, parent, columns, new Context(context.store())).of(first, next)
            : Rows.scan(node, row);
    return result.where(RecursivePaths.same(keys, outer)).select(columns);
  }

  /** The branch also gives the row that it comes from, and takes the outer values from that. */
  private OpenTerm withParent(
      OpenTerm branch, List<Field> outer, List<Field> keys, List<Field> parent) {
    List<Expr> read =
        Expr.fields(
            branch.atoms().indexOf(Atom.scan(node)), parent.stream().map(Field::type).toList());
    List<Expr> readKeys = read.subList(columns.size(), read.size());
    OpenTerm closed =
        branch.map(
            expression ->
                expression.substitute(
                    field -> outer.contains(field) ? readKeys.get(outer.indexOf(field)) : field));
    Map<Field, Expr> values = new LinkedHashMap<>(closed.values());
    IntStream.range(0, keys.size()).forEach(i -> values.put(keys.get(i), readKeys.get(i)));
    IntStream.range(0, parent.size()).forEach(i -> values.put(parent.get(i), read.get(i)));
    return closed.giving(values);
  }
}
