package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.FromItem;
import dev.consort.sql.tree.FromItem.Aliased;
import dev.consort.sql.tree.FromItem.DerivedTable;
import dev.consort.sql.tree.FromItem.FunctionRows;
import dev.consort.sql.tree.FromItem.JoinedItems;
import dev.consort.sql.tree.FromItem.TableName;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a {@code FROM} clause, or of part of one, and the names that it offers. */
record From(Rows rows, FromScope scope) {
  /** A {@code FROM} clause under its {@code WHERE}. */
  static From bind(List<FromItem> from, @Nullable SqlExpression where, Environment outer) {
    List<Rows> factors = new ArrayList<>();
    FromScope scope = FromScope.EMPTY;
    Environment environment = outer;
    for (FromItem node : from) {
      From item = item(node, scope, environment);
      factors.add(item.rows);
      scope = scope.beside(item.scope, outer);
      environment = environment.inside(item.rows);
    }
    Environment inner = outer.seeing(scope.within(outer.scope()));
    List<SqlExpression> conditions = where == null ? List.of() : where.operandsOf("and");
    Expressions expressions = new Expressions("WHERE", inner);
    List<Expr> plain =
        conditions.stream()
            .filter(condition -> !outer.mayHaveSubquery(condition))
            .map(expressions::condition)
            .flatMap(ThreeValuedLogic::conjuncts)
            .toList();
    // A factor may be stored to keep the product small, so it takes its own conditions first.
    factors.replaceAll(
        factor ->
            factor.where(
                plain.stream().filter(it -> it.fields().allMatch(factor::defines)).toList()));
    Rows filtered = outer.context().product(factors).where(plain);
    Rows rows = filtered;
    for (SqlExpression condition : conditions) {
      if (outer.mayHaveSubquery(condition)) {
        rows = new Expressions("WHERE", inner, filtered).filter(rows, condition);
      }
    }
    return new From(rows, inner.scope());
  }

  /** A table, subquery or join. What is {@code LATERAL} in it also sees {@code earlier}. */
  static From item(FromItem item, FromScope earlier, Environment environment) {
    if (item instanceof JoinedItems join) {
      return Joins.bind(join, earlier, environment);
    } else if (item instanceof Aliased aliased) {
      From inner = item(aliased.item(), earlier, environment);
      List<Named> columns = Named.renamed(inner.scope.columns(), aliased.columns(), environment);
      Supplier<List<Expr>> key =
          aliased.item() instanceof TableName ? inner.scope.ranges().get(0).primaryKey() : List::of;
      return new From(inner.rows, FromScope.ofTable(aliased.alias(), columns, key));
    } else if (item instanceof TableName table) {
      return table(table.name(), environment);
    } else if (item instanceof FunctionRows function) {
      Environment lateral = environment.seeing(earlier.within(environment.scope()));
      From rows = of(function(function, lateral), function.name(), environment);
      List<Named> columns = rows.scope.columns();
      var range = new FromScope.Range(function.name().last(), columns, function.call(), List::of);
      return new From(rows.rows, FromScope.of(List.of(range), columns));
    }
    DerivedTable derived = (DerivedTable) item;
    Environment inner =
        derived.lateral() ? environment.seeing(earlier.within(environment.scope())) : environment;
    Identifier unnamed = new Identifier("", derived.query().place());
    return of(Queries.bind(derived.query(), inner), unnamed, environment);
  }

  private static From of(Output output, Identifier name, Environment environment) {
    Rows rows = environment.context().inlined(output.exposed(environment.context()));
    return new From(rows, FromScope.ofTable(name, Queries.named(rows, output).columns()));
  }

  private static Output function(FunctionRows function, Environment environment) {
    Expressions arguments = new Expressions("FROM", environment);
    Rows given = new RowFunctions(arguments).bind(function.call());
    int width = given.variables().size() - 1;
    List<Named> columns = new ArrayList<>();
    for (String name : RowFunctions.names(function.call(), function.name().last(), width)) {
      columns.add(new Named(name, given.variables().get(columns.size())));
    }
    if (function.ordinality()) {
      columns.add(new Named("ordinality", given.variables().get(width)));
    }
    Rows rows = environment.context().product(arguments.attachedTo(Rows.UNIT), given);
    return new Output(rows, columns, List.of());
  }

  private static From table(Identifier identifier, Environment environment) {
    String name = FromScope.tableName(identifier.parts());
    var named = identifier.isSimple() ? environment.withQueries().get(Relation.nodeOf(name)) : null;
    if (named != null) {
      return of(named.apply(identifier), identifier, environment);
    }
    Relation relation =
        environment
            .catalog()
            .find(name, identifier.place())
            .orElseThrow(
                () ->
                    Problem.unknownRelation(name)
                        .at(identifier.place())
                        .withHelp(suggestion(name, environment))
                        .exception());
    From table = of(scan(relation, environment), identifier, environment);
    List<Named> columns = table.scope.columns();
    Supplier<List<Expr>> key =
        () ->
            environment.catalog().primaryKey(relation).stream()
                .flatMap(part -> columns.stream().filter(column -> column.isCalled(part)))
                .map(Named::value)
                .toList();
    return new From(table.rows, FromScope.ofTable(identifier, columns, key));
  }

  private static Output scan(Relation relation, Environment environment) {
    List<Named> columns = new ArrayList<>();
    List<Field> variables = new ArrayList<>();
    for (var column : relation.columns()) {
      Field variable = environment.context().fresh(column.type());
      variables.add(variable);
      DeclaredTypes declared = environment.declared();
      declared.declare(variable, column.declared());
      Expr value = variable;
      if (declared.isChar(variable)) {
        value = declared.marked(Functions.call("rtrim", variable), column.declared());
      } else if (column.type().kind() == Type.Kind.TIMESTAMPTZ
          && !Relation.peerOf(relation.node()).isEmpty()) {
        value = Functions.cast(variable, environment.catalog().types().timestamptz());
      }
      columns.add(new Named(column.name(), value));
    }
    return new Output(Rows.scan(relation.node(), variables), columns, List.of());
  }

  private static String suggestion(String name, Environment environment) {
    if (name.startsWith("pg_") || name.startsWith("information_schema.")) {
      return "a view cannot read PostgreSQL's catalogs; declare a source `from table` for what it needs";
    }
    List<String> known =
        Stream.concat(
                environment.catalog().names().stream(), environment.withQueries().keySet().stream())
            .toList();
    String help = Spelling.didYouMean(name, known);
    return help.isEmpty()
        ? Spelling.didYouMean(name.substring(name.indexOf('.') + 1), known)
        : help;
  }
}
