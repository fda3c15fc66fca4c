package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.identifier;
import static dev.consort.sql.syntax.ParserToken.qualified;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.sql.grammar.PostgresQueryParser.AliasContext;
import dev.consort.sql.grammar.PostgresQueryParser.BracketsContext;
import dev.consort.sql.grammar.PostgresQueryParser.FromItemContext;
import dev.consort.sql.grammar.PostgresQueryParser.FunctionItemContext;
import dev.consort.sql.grammar.PostgresQueryParser.JoinConditionContext;
import dev.consort.sql.grammar.PostgresQueryParser.JoinContext;
import dev.consort.sql.grammar.PostgresQueryParser.JoinItemContext;
import dev.consort.sql.grammar.PostgresQueryParser.JoinedContext;
import dev.consort.sql.grammar.PostgresQueryParser.NamesContext;
import dev.consort.sql.grammar.PostgresQueryParser.QueryItemContext;
import dev.consort.sql.grammar.PostgresQueryParser.ResultNamesContext;
import dev.consort.sql.grammar.PostgresQueryParser.TableContext;
import dev.consort.sql.grammar.PostgresQueryParser.TableItemContext;
import dev.consort.sql.tree.FromItem;
import dev.consort.sql.tree.FromItem.Aliased;
import dev.consort.sql.tree.FromItem.DerivedTable;
import dev.consort.sql.tree.FromItem.FunctionRows;
import dev.consort.sql.tree.FromItem.JoinCondition;
import dev.consort.sql.tree.FromItem.JoinKind;
import dev.consort.sql.tree.FromItem.JoinOn;
import dev.consort.sql.tree.FromItem.JoinUsing;
import dev.consort.sql.tree.FromItem.JoinedItems;
import dev.consort.sql.tree.FromItem.NaturalJoin;
import dev.consort.sql.tree.FromItem.TableName;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlQuery;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of {@code FROM} clauses from the parser's. */
final class FromBuilder {
  private FromBuilder() {}

  static FromItem joined(JoinedContext chain) {
    FromItem result = item(chain.fromItem());
    for (JoinContext join : chain.join()) {
      result =
          new JoinedItems(
              join.side() == null
                  ? JoinKind.INNER
                  : JoinKind.valueOf(first(join.side()).upperCase()),
              result,
              join.joined() == null ? item(join.fromItem()) : joined(join.joined()),
              condition(join),
              written(join.word).place());
    }
    return result;
  }

  private static JoinCondition condition(JoinContext join) {
    JoinConditionContext condition = join.joinCondition();
    if (condition == null) {
      return join.natural == null ? new JoinUsing(List.of(), null) : new NaturalJoin();
    } else if (condition.expression() != null) {
      return new JoinOn(OperatorBuilder.expression(condition.expression()));
    }
    Identifier alias = condition.label() == null ? null : identifier(condition.label());
    return new JoinUsing(names(condition.names()), alias);
  }

  private static FromItem item(FromItemContext item) {
    if (item instanceof TableItemContext it) {
      if (it.sample() != null) {
        throw first(it.sample()).unsupported("TABLESAMPLE");
      }
      return aliased(table(it.table()), it.alias());
    } else if (item instanceof QueryItemContext it) {
      SqlQuery query = QueryBuilder.query(it.subquery().query());
      return aliased(new DerivedTable(query, it.lateral != null), it.alias());
    } else if (item instanceof JoinItemContext it) {
      return aliased(joined(it.joined()), it.alias());
    } else if (item instanceof FunctionItemContext it) {
      return function(it);
    }
    ParserRuleContext name = item.getRuleContext(ParserRuleContext.class, 0);
    throw name instanceof BracketsContext
        ? first(item).unsupported("ROWS FROM")
        : first(name).unsupported("`" + name.getText() + "` in FROM");
  }

  private static FromItem function(FunctionItemContext item) {
    String name = CallBuilder.name(item.functionName());
    if (!FunctionRows.FUNCTIONS.contains(name)) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED, "the function `" + name + "` in FROM is not supported")
          .coded(Problem.Code.UNKNOWN_FUNCTION)
          .at(first(item.functionName()).place())
          .exception();
    }
    Place place = first(item.functionName()).place();
    var call = new FunctionCall(name, CallBuilder.arguments(item.argument()), place);
    ResultNamesContext names = item.resultNames();
    ParserRuleContext word = names.label() != null ? names.label() : names.name();
    Identifier alias = word == null ? new Identifier(name, place) : identifier(word);
    FromItem rows = new FunctionRows(call, alias, names.ordinality != null);
    return names.brackets() == null
        ? rows
        : new Aliased(rows, alias, first(names.brackets()).names());
  }

  /** No table inherits from another, so {@code ONLY} says nothing. */
  static FromItem table(TableContext table) {
    return new TableName(qualified(table.qualifiedName()));
  }

  private static FromItem aliased(FromItem item, @Nullable AliasContext alias) {
    if (alias == null) {
      return item;
    }
    Identifier name = identifier(alias.label() != null ? alias.label() : alias.name());
    return new Aliased(item, name, names(alias.names()));
  }

  static List<Identifier> names(@Nullable NamesContext names) {
    return names == null ? List.of() : names.name().stream().map(ParserToken::identifier).toList();
  }
}
