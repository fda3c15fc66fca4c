package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.rows.Logic;
import dev.consort.sql.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The rows of a {@code FROM} clause, or of part of one, and the names that it offers. */
record From(Rows rows, Scope scope) {
  /** A {@code FROM} clause under its {@code WHERE}. */
  static From bind(@Nullable SqlNode from, @Nullable SqlNode where, Environment outer) {
    List<Rows> factors = new ArrayList<>();
    Scope scope = Scope.EMPTY;
    Environment environment = outer;
    for (SqlNode node : from == null ? List.<SqlNode>of() : commaSeparated(from)) {
      From item = item(node, scope, environment);
      factors.add(item.rows);
      scope = scope.beside(item.scope, outer);
      environment = environment.inside(item.rows);
    }
    Environment inner = outer.seeing(scope.within(outer.scope()));
    List<SqlNode> conditions = where == null ? List.of() : Trees.operands(where, SqlKind.AND);
    Expressions expressions = new Expressions("WHERE", inner);
    List<Expr> plain =
        conditions.stream()
            .filter(condition -> !Trees.hasSubquery(condition))
            .map(expressions::condition)
            .flatMap(Logic::conjuncts)
            .toList();
    // A factor may be stored to keep the product small, so it takes its own conditions first.
    factors.replaceAll(
        factor ->
            factor.where(
                plain.stream().filter(it -> it.fields().allMatch(factor::defines)).toList()));
    Rows filtered = outer.context().product(factors).where(plain);
    Rows rows = filtered;
    for (SqlNode condition : conditions) {
      if (Trees.hasSubquery(condition)) {
        rows = new Expressions("WHERE", inner, filtered).filter(rows, condition);
      }
    }
    return new From(rows, inner.scope());
  }

  /** Calcite reads {@code a, b JOIN c} as {@code (a, b) JOIN c}, but a comma binds more loosely. */
  private static List<SqlNode> commaSeparated(SqlNode from) {
    if (!(from instanceof SqlJoin join)) {
      return new ArrayList<>(List.of(from));
    }
    List<SqlNode> items = commaSeparated(join.getLeft());
    if (join.getJoinType() == JoinType.COMMA) {
      items.addAll(commaSeparated(join.getRight()));
    } else {
      join.setLeft(items.remove(items.size() - 1));
      items.add(join);
    }
    return items;
  }

  /** A table, subquery or join. What is {@code LATERAL} in it also sees {@code earlier}. */
  static From item(SqlNode node, Scope earlier, Environment environment) {
    if (node instanceof SqlJoin join) {
      return Joins.bind(join, earlier, environment);
    }
    List<SqlNode> parts =
        node.getKind() == SqlKind.AS ? ((SqlCall) node).getOperandList() : List.of(node);
    SqlNode source = parts.get(0);
    Output output = source(source, earlier, environment);
    SqlNode naming = parts.size() > 1 ? parts.get(1) : source;
    String name = naming instanceof SqlIdentifier alias ? Scope.tableName(alias.names) : "";
    if (parts.size() > 2) {
      output = Queries.renamed(output, parts.subList(2, parts.size()), environment);
    }
    Rows rows = environment.context().inlined(output.exposed(environment.context()));
    List<Named> columns = Queries.named(rows, output).columns();
    return new From(rows, Scope.of(List.of(new Scope.Range(name, columns, naming)), columns));
  }

  private static Output source(SqlNode source, Scope earlier, Environment environment) {
    return switch (source.getKind()) {
      case IDENTIFIER -> table((SqlIdentifier) source, environment);
      case LATERAL ->
          source(
              ((SqlCall) source).operand(0),
              earlier,
              environment.seeing(earlier.within(environment.scope())));
      case COLLECTION_TABLE -> {
        SqlCall function = ((SqlCall) source).operand(0);
        throw environment.unsupported(
            "the function `" + function.getOperator().getName() + "` in FROM", function);
      }
      default -> Queries.bind(source, environment);
    };
  }

  static Output table(SqlIdentifier identifier, Environment environment) {
    String name = Scope.tableName(identifier.names);
    Output named =
        identifier.isSimple() ? environment.withQueries().get(Relation.nodeOf(name)) : null;
    if (named != null) {
      return named;
    }
    Relation relation =
        environment
            .catalog()
            .find(name, environment.syntax().place(identifier))
            .orElseThrow(
                () ->
                    Problem.unknownRelation(name)
                        .at(environment.syntax().place(identifier))
                        .withHelp(suggestion(name, environment))
                        .exception());
    List<Named> columns = new ArrayList<>();
    List<Field> variables = new ArrayList<>();
    for (var column : relation.columns()) {
      Field variable = environment.context().fresh(column.type());
      variables.add(variable);
      columns.add(new Named(column.name(), variable));
    }
    return new Output(Rows.scan(relation.node(), variables), columns, List.of());
  }

  private static String suggestion(String name, Environment environment) {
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
