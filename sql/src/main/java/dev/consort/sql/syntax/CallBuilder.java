package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.OperatorBuilder.expression;
import static dev.consort.sql.syntax.OperatorBuilder.expressions;
import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.identifier;
import static dev.consort.sql.syntax.ParserToken.qualified;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.algebra.groups.Frame;
import dev.consort.sql.grammar.PostgresQueryParser.ArgumentContext;
import dev.consort.sql.grammar.PostgresQueryParser.BoundContext;
import dev.consort.sql.grammar.PostgresQueryParser.CallContext;
import dev.consort.sql.grammar.PostgresQueryParser.ExtractContext;
import dev.consort.sql.grammar.PostgresQueryParser.FrameContext;
import dev.consort.sql.grammar.PostgresQueryParser.FunctionNameContext;
import dev.consort.sql.grammar.PostgresQueryParser.PositionContext;
import dev.consort.sql.grammar.PostgresQueryParser.PrimaryContext;
import dev.consort.sql.grammar.PostgresQueryParser.SubstringContext;
import dev.consort.sql.grammar.PostgresQueryParser.TrimContext;
import dev.consort.sql.grammar.PostgresQueryParser.WindowContext;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.AllColumns;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NamedArgument;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.WindowSpec.FrameEdge;
import dev.consort.sql.tree.WindowSpec.FrameSpec;
import dev.consort.sql.tree.WindowSpec.Heading;
import dev.consort.sql.tree.WindowSpec.WindowName;
import dev.consort.sql.tree.WindowSpec.WindowParts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the syntax tree of calls and their windows from the parser's. */
final class CallBuilder {
  private CallBuilder() {}

  static FunctionCall call(CallContext call) {
    if (call.orderBy().size() > 1) {
      throw first(call.within).error("a call takes ORDER BY or WITHIN GROUP, but not both");
    }
    return new FunctionCall(
        name(call.functionName()),
        call.star == null
            ? argumentsOf(call)
            : List.of(new AllColumns(new Identifier("*", written(call.star).place()))),
        QueryBuilder.isDistinct(call.quantifier()),
        QueryBuilder.order(call.orderBy(0)),
        call.filter == null ? null : expression(call.filter),
        call.name() != null
            ? new WindowName(identifier(call.name()))
            : call.window() == null ? null : window(call.window()),
        qualified(call.functionName()).place());
  }

  static String name(FunctionNameContext name) {
    return qualified(name).toString().toLowerCase(Locale.ROOT).replaceFirst("^pg_catalog\\.", "");
  }

  /** PostgreSQL prints the path of {@code jsonb_extract_path} and its like as one array. */
  private static List<SqlExpression> argumentsOf(CallContext call) {
    List<ArgumentContext> written = call.argument();
    if (written.size() == 2
        && written.get(1).variadic != null
        && name(call.functionName()).matches("jsonb?_extract_path(_text)?")
        && expression(written.get(1).expression()) instanceof SqlExpression.ArrayOf path) {
      return Stream.concat(Stream.of(argument(written.get(0))), path.children().stream()).toList();
    }
    return arguments(written);
  }

  static List<SqlExpression> arguments(List<ArgumentContext> arguments) {
    return arguments.stream().map(CallBuilder::argument).toList();
  }

  private static SqlExpression argument(ArgumentContext argument) {
    if (argument.variadic != null) {
      throw first(argument).unsupported("VARIADIC");
    }
    SqlExpression value = expression(argument.expression());
    return argument.name() == null
        ? value
        : new NamedArgument(argument.start.getText(), value, first(argument).place());
  }

  /** A call with words between its arguments, as the plain call that PostgreSQL makes of it. */
  static FunctionCall withKeywords(PrimaryContext call) {
    Token name = first(call);
    if (call instanceof ExtractContext it) {
      Token field = it.name() == null ? written(it.STRING().getSymbol()) : first(it.name());
      SqlExpression unit = new PlainLiteral(field.text(), field.place());
      return new FunctionCall("extract", List.of(unit, expression(it.expression())), name.place());
    } else if (call instanceof PositionContext it) {
      List<SqlExpression> sides = expressions(it.expression());
      return new FunctionCall("position", List.of(sides.get(1), sides.get(0)), name.place());
    } else if (call instanceof TrimContext it) {
      return trim(it);
    } else if (call instanceof SubstringContext it) {
      return new FunctionCall(name.text(), inOrder(it), name.place());
    }
    throw name.unsupported(name.is("collation") ? "COLLATION FOR" : "`" + name.text() + "`");
  }

  private static FunctionCall trim(TrimContext call) {
    List<SqlExpression> arguments = new ArrayList<>(expressions(call.expressions()));
    if (call.expression() != null) {
      arguments.add(call.from == null ? 0 : arguments.size(), expression(call.expression()));
    }
    Token end = call.end == null ? Token.EDGE : written(call.end);
    String name = end.is("leading") ? "ltrim" : end.is("trailing") ? "rtrim" : "btrim";
    return new FunctionCall(name, arguments, first(call).place());
  }

  private static List<SqlExpression> inOrder(SubstringContext call) {
    Token name = first(call);
    String form =
        name.text()
            + call.separators.stream().map(it -> " " + it.getText()).collect(Collectors.joining());
    if (form.equals("substring similar")) {
      throw written(call.separators.get(0)).unsupported("`substring` with SIMILAR");
    }
    List<SqlExpression> arguments = new ArrayList<>(expressions(call.expression()));
    switch (form) {
      case "substring from", "substring from for" -> {}
      case "overlay placing from", "overlay placing from for" -> {}
      case "substring for" -> arguments.add(1, new NumberLiteral("1", name.place()));
      case "substring for from" -> Collections.swap(arguments, 1, 2);
      default -> {
        if (!call.separators.stream().allMatch(separator -> written(separator).is(","))) {
          String middle = name.is("overlay") ? " PLACING text" : "";
          throw name.error(
              "expected `" + name.text() + "(text" + middle + " FROM start FOR length)`");
        }
      }
    }
    return arguments;
  }

  static WindowParts window(WindowContext window) {
    return new WindowParts(
        window.name() == null ? null : identifier(window.name()),
        expressions(window.expressions()),
        QueryBuilder.order(window.orderBy()),
        window.frame() == null ? null : frame(window.frame()));
  }

  private static FrameSpec frame(FrameContext frame) {
    if (first(frame).is("groups")) {
      throw first(frame).unsupported("a GROUPS frame");
    } else if (frame.excluded != null) {
      throw written(frame.excluded).unsupported("EXCLUDE in a frame");
    }
    return new FrameSpec(
        Frame.Mode.valueOf(first(frame).upperCase()),
        edge(frame.bound(0)),
        frame.bound().size() == 1 ? FrameEdge.CURRENT_ROW : edge(frame.bound(1)));
  }

  private static FrameEdge edge(BoundContext bound) {
    return bound.direction == null
        ? FrameEdge.CURRENT_ROW
        : new FrameEdge(
            Heading.valueOf(written(bound.direction).upperCase()),
            bound.value() == null ? null : OperatorBuilder.value(bound.value()));
  }
}
