package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.OperatorBuilder.expression;
import static dev.consort.sql.syntax.OperatorBuilder.expressions;
import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.identifier;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.grammar.PostgresQueryParser.ExistsContext;
import dev.consort.sql.grammar.PostgresQueryParser.GroupByContext;
import dev.consort.sql.grammar.PostgresQueryParser.GroupingContext;
import dev.consort.sql.grammar.PostgresQueryParser.IntersectionContext;
import dev.consort.sql.grammar.PostgresQueryParser.LimitContext;
import dev.consort.sql.grammar.PostgresQueryParser.OrderByContext;
import dev.consort.sql.grammar.PostgresQueryParser.QuantifierContext;
import dev.consort.sql.grammar.PostgresQueryParser.QueryContext;
import dev.consort.sql.grammar.PostgresQueryParser.SelectContext;
import dev.consort.sql.grammar.PostgresQueryParser.SelectItemContext;
import dev.consort.sql.grammar.PostgresQueryParser.SimpleQueryContext;
import dev.consort.sql.grammar.PostgresQueryParser.SortEntryContext;
import dev.consort.sql.grammar.PostgresQueryParser.WithClauseContext;
import dev.consort.sql.grammar.PostgresQueryParser.WithQueryContext;
import dev.consort.sql.tree.FromItem;
import dev.consort.sql.tree.GroupingElement;
import dev.consort.sql.tree.GroupingElement.GroupingKey;
import dev.consort.sql.tree.GroupingElement.GroupingList;
import dev.consort.sql.tree.GroupingElement.ListKind;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.SqlExpression.RowOf;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.CombinedQuery;
import dev.consort.sql.tree.SqlQuery.NamedWindow;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.SelectEntry;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import dev.consort.sql.tree.SqlQuery.SetOperator;
import dev.consort.sql.tree.SqlQuery.ValuesQuery;
import dev.consort.sql.tree.SqlQuery.WithQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of queries from the parser's. */
final class QueryBuilder {
  private QueryBuilder() {}

  static SqlQuery query(QueryContext query) {
    List<WithQuery> with = query.withClause() == null ? List.of() : with(query.withClause());
    SqlQuery body = combined(query.intersection(), query.setOperator(), QueryBuilder::intersection);
    List<SortEntry> order = order(query.orderBy());
    SqlExpression offset = null;
    SqlExpression limit = null;
    for (LimitContext clause : query.limit()) {
      boolean isOffset = first(clause).is("offset");
      if ((isOffset ? offset : limit) != null) {
        throw first(clause).error("a query takes only one " + (isOffset ? "OFFSET" : "LIMIT"));
      }
      offset = isOffset ? count(clause) : offset;
      limit = isOffset ? limit : count(clause);
    }
    if (!query.locking().isEmpty()) {
      throw first(query.locking(0)).unsupported("locking rows with FOR");
    }
    return with.isEmpty() && order.isEmpty() && query.limit().isEmpty()
        ? body
        : merged(new QualifiedQuery(with, body, order, offset, limit));
  }

  /** Brackets keep no clauses apart: {@code (SELECT … LIMIT 1) ORDER BY a} sorts, then cuts. */
  private static QualifiedQuery merged(QualifiedQuery outer) {
    if (!(outer.body() instanceof QualifiedQuery inner)
        || (!outer.with().isEmpty() && !inner.with().isEmpty())
        || (!outer.order().isEmpty() && !inner.order().isEmpty())
        || (outer.offset() != null && inner.offset() != null)
        || (outer.limit() != null && inner.limit() != null)) {
      return outer;
    }
    return new QualifiedQuery(
        outer.with().isEmpty() ? inner.with() : outer.with(),
        inner.body(),
        outer.order().isEmpty() ? inner.order() : outer.order(),
        outer.offset() == null ? inner.offset() : outer.offset(),
        outer.limit() == null ? inner.limit() : outer.limit());
  }

  private static SqlExpression count(LimitContext clause) {
    if (clause.ties != null) {
      throw written(clause.ties).unsupported("WITH TIES");
    } else if (clause.value() != null) {
      return OperatorBuilder.value(clause.value());
    }
    Token word = first(clause);
    return word.is("fetch")
        ? new NumberLiteral("1", word.place())
        : new PlainLiteral(null, word.place());
  }

  private static List<WithQuery> with(WithClauseContext clause) {
    List<WithQuery> queries = new ArrayList<>();
    for (WithQueryContext named : clause.withQuery()) {
      ParserRuleContext extra = named.search() != null ? named.search() : named.cycle();
      if (extra != null) {
        throw first(extra).unsupported(first(extra).upperCase() + " in a recursive query");
      }
      queries.add(
          new WithQuery(
              identifier(named.name()),
              FromBuilder.names(named.names()),
              query(named.query()),
              clause.recursive != null));
    }
    return queries;
  }

  private static SqlQuery intersection(IntersectionContext chain) {
    return combined(chain.simpleQuery(), chain.intersect(), QueryBuilder::simple);
  }

  private static <T> SqlQuery combined(
      List<T> sides, List<? extends ParserRuleContext> operators, Function<T, SqlQuery> build) {
    SqlQuery result = build.apply(sides.get(0));
    for (int i = 0; i < operators.size(); i++) {
      Token word = first(operators.get(i));
      result =
          new CombinedQuery(
              SetOperator.valueOf(word.upperCase()),
              written(operators.get(i).stop).is("all"),
              result,
              build.apply(sides.get(i + 1)),
              word.place());
    }
    return result;
  }

  private static SqlQuery simple(SimpleQueryContext query) {
    Place place = first(query).place();
    if (query.select() != null) {
      return select(query.select());
    } else if (query.subquery() != null) {
      return query(query.subquery().query());
    } else if (query.table() != null) {
      return allOf(FromBuilder.table(query.table()), place);
    }
    return new ValuesQuery(
        query.valuesRow().stream().map(row -> expressions(row.expressions())).toList(), place);
  }

  static SelectQuery allOf(FromItem table, Place place) {
    return new SelectQuery(
        false, List.of(), List.of(star(place)), List.of(table), null, null, null, List.of(), place);
  }

  private static SelectQuery select(SelectContext select) {
    return new SelectQuery(
        isDistinct(select.quantifier()),
        expressions(select.distinctOn),
        entries(select),
        select.joined().stream().map(FromBuilder::joined).toList(),
        select.where == null ? null : expression(select.where),
        select.groupBy() == null ? null : groupBy(select.groupBy()),
        select.having == null ? null : expression(select.having),
        select.namedWindow().stream()
            .map(it -> new NamedWindow(identifier(it.name()), CallBuilder.window(it.window())))
            .toList(),
        first(select).place());
  }

  static boolean isDistinct(@Nullable QuantifierContext quantifier) {
    return quantifier != null && first(quantifier).is("distinct");
  }

  private static List<SelectEntry> entries(SelectContext select) {
    if (!select.selectItem().isEmpty()) {
      return select.selectItem().stream().map(QueryBuilder::entry).toList();
    }
    ParserRuleContext user = select.getParent();
    while (!(user instanceof QueryContext)) {
      user = user.getParent();
    }
    if (!(user.getParent() instanceof ExistsContext)) {
      throw first(select).unsupported("outside EXISTS, a SELECT of no columns");
    }
    return List.of(new SelectEntry(new NumberLiteral("1", first(select).place()), null));
  }

  private static SelectEntry entry(SelectItemContext item) {
    if (item.expression() == null) {
      return star(first(item).place());
    }
    boolean named = item.label() != null || item.name() != null;
    return new SelectEntry(expression(item.expression()), named ? item.stop.getText() : null);
  }

  private static SelectEntry star(Place place) {
    return new SelectEntry(new AllColumns(new Identifier("*", place)), null);
  }

  private static GroupingElement groupBy(GroupByContext clause) {
    return new GroupingList(
        isDistinct(clause.quantifier()) ? ListKind.DISTINCT : ListKind.TOGETHER,
        clause.grouping().stream().map(QueryBuilder::grouping).toList(),
        first(clause).place());
  }

  private static GroupingElement grouping(GroupingContext element) {
    if (element.expression() != null) {
      return keys(expression(element.expression()));
    }
    return new GroupingList(
        element.kind == null
            ? ListKind.TOGETHER
            : ListKind.valueOf(written(element.kind).upperCase()),
        Stream.concat(
                expressions(element.expressions()).stream().map(QueryBuilder::keys),
                element.grouping().stream().map(QueryBuilder::grouping))
            .toList(),
        first(element).place());
  }

  /** Here a row is a list of keys. */
  private static GroupingElement keys(SqlExpression value) {
    return value instanceof RowOf row
        ? new GroupingList(
            ListKind.TOGETHER,
            row.children().stream().map(QueryBuilder::keys).toList(),
            row.place())
        : new GroupingKey(value);
  }

  static List<SortEntry> order(@Nullable OrderByContext clause) {
    return clause == null
        ? List.of()
        : clause.sortEntry().stream().map(QueryBuilder::sortEntry).toList();
  }

  private static SortEntry sortEntry(SortEntryContext entry) {
    var direction = entry.using != null ? entry.using : entry.direction;
    if (direction != null && !written(direction).is("asc", "desc", "<", ">")) {
      throw written(direction).unsupported("sorting by the operator `" + direction.getText() + "`");
    }
    boolean descending = direction != null && written(direction).is("desc", ">");
    boolean nullsFirst = entry.nulls == null ? descending : written(entry.nulls).is("first");
    return new SortEntry(expression(entry.expression()), descending, nullsFirst);
  }
}
