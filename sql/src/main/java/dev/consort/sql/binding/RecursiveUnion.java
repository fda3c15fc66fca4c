package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.EqualValues;
import dev.consort.sql.rows.RecursiveRows;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.CombinedQuery;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import dev.consort.sql.tree.SqlQuery.SetOperator;
import dev.consort.sql.tree.SqlQuery.WithQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds {@code base UNION step} under {@code WITH RECURSIVE}, where the step may read it. */
final class RecursiveUnion {
  /** The places of a decimal that would gain some in every round. */
  private static final int MOST_PLACES = 16;

  private static final int MOST_WIDENINGS = 4;

  private final WithQuery named;
  private final CombinedQuery union;
  private final Environment environment;
  private final Output base;

  private RecursiveUnion(WithQuery named, CombinedQuery union, Environment environment) {
    this.named = named;
    this.union = union;
    this.environment = environment;
    base = Queries.bind(union.left(), environment).renamed(named.columns(), environment);
  }

  /** Binds the query of {@code named}, or the body of that, whether or not it is such a union. */
  static Output bind(WithQuery named, SqlQuery query, Environment environment) {
    if (query instanceof QualifiedQuery it
        && it.order().isEmpty()
        && it.offset() == null
        && it.limit() == null) {
      return bind(named, it.body(), WithClause.bind(it.with(), environment));
    } else if (!(query instanceof CombinedQuery it && it.operator() == SetOperator.UNION)) {
      return Queries.bind(query, environment);
    }
    var recursion = new RecursiveUnion(named, (CombinedQuery) query, environment);
    return recursion.bind(recursion.base.values().stream().map(Expr::type).toList(), 0);
  }

  /** The step's types depend on those that it reads, so it is bound again until they settle. */
  private Output bind(List<Type> types, int widenings) {
    RecursiveRows rows = new RecursiveRows(types, environment.context());
    List<Identifier> readers = new ArrayList<>();
    Environment inner =
        environment.naming(
            named.name().last(),
            reader -> {
              readers.add(reader);
              return named(rows.soFar());
            });
    Output step = Queries.bind(step(), inner);
    if (readers.isEmpty()) {
      return Combinations.union(List.of(base, step), union, environment);
    } else if (readers.size() > 1) {
      throw environment.invalid("`" + named.name() + "` may read itself only once", readers.get(1));
    }
    List<Type> needed = Combinations.commonTypes(List.of(base, step), union, environment);
    List<Type> wider =
        IntStream.range(0, types.size())
            .mapToObj(i -> widened(types.get(i), needed.get(i)))
            .toList();
    if (wider.equals(types)) {
      return environment.at(union, () -> close(rows, step, readers.get(0)));
    } else if (widenings == MOST_WIDENINGS) {
      throw environment.invalid("the parts of this UNION must have the same types", union);
    }
    return bind(wider, widenings + 1);
  }

  /** {@code UNION} removes duplicates anyway. */
  private SqlQuery step() {
    return !union.all() && union.right() instanceof SelectQuery select
        ? select.withDuplicates()
        : union.right();
  }

  private static Type widened(Type held, Type needed) {
    if (held.equals(needed) || !needed.isDecimal()) {
      return needed;
    }
    boolean growsAgain =
        held.isDecimal() && held.precision() == Type.MAX_PRECISION && needed.scale() > held.scale();
    int scale = Math.max(held.scale(), growsAgain ? MOST_PLACES : needed.scale());
    return Type.decimal(Type.MAX_PRECISION, scale);
  }

  private Output close(RecursiveRows rows, Output step, Identifier reader) {
    Rows next = Combinations.converted(step, rows.columns());
    if (!rows.canRepeat(next)) {
      throw environment
          .problem(
              Category.UNSUPPORTED,
              "this use of `" + reader + "` in itself is not supported",
              reader)
          .withHelp(
              "the recursive part may filter and join its rows; group, rank or negate them in the"
                  + " query that reads the result")
          .exception();
    }
    Rows all = rows.close(Combinations.converted(base, rows.columns()), next, union.all());
    boolean needsGrouping =
        !union.all() && all.variables().stream().anyMatch(it -> !Functions.key(it).equals(it));
    return named(needsGrouping ? EqualValues.distinct(all, environment.context()) : all);
  }

  /** The rows as columns that have the base's names and declared types. */
  private Output named(Rows rows) {
    DeclaredTypes declared = environment.declared();
    for (int i = 0; i < base.columns().size(); i++) {
      Expr first = base.columns().get(i).value();
      if (first.type().equals(rows.variables().get(i).type())) {
        declared.declare(rows.variables().get(i), declared.unlimited(first));
      }
    }
    return Queries.named(rows, base);
  }
}
