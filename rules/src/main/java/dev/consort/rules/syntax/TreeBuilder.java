package dev.consort.rules.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Feed;
import dev.consort.rules.grammar.DatalogParser;
import dev.consort.rules.grammar.DatalogParser.ArgumentContext;
import dev.consort.rules.grammar.DatalogParser.AtomContext;
import dev.consort.rules.grammar.DatalogParser.CallContext;
import dev.consort.rules.grammar.DatalogParser.ClauseContext;
import dev.consort.rules.grammar.DatalogParser.ColumnContext;
import dev.consort.rules.grammar.DatalogParser.ConstantContext;
import dev.consort.rules.grammar.DatalogParser.DeclarationContext;
import dev.consort.rules.grammar.DatalogParser.DetailContext;
import dev.consort.rules.grammar.DatalogParser.ExpressionContext;
import dev.consort.rules.grammar.DatalogParser.GroupContext;
import dev.consort.rules.grammar.DatalogParser.InfixContext;
import dev.consort.rules.grammar.DatalogParser.NullTestContext;
import dev.consort.rules.grammar.DatalogParser.OptionContext;
import dev.consort.rules.grammar.DatalogParser.PrefixContext;
import dev.consort.rules.grammar.DatalogParser.PremiseContext;
import dev.consort.rules.grammar.DatalogParser.StatementContext;
import dev.consort.rules.grammar.DatalogParser.UseContext;
import dev.consort.rules.grammar.DatalogParser.VariableContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns ANTLR's tree of one statement into records, and refuses what the grammar lets pass. */
final class TreeBuilder {
  private final String file;

  TreeBuilder(String file) {
    this.file = file;
  }

  Statement statement(StatementContext statement) {
    if (statement.clause() != null) {
      return clause(statement.clause());
    }
    if (statement.decision() != null) {
      boolean accepts = statement.decision().verdict.getText().equals("accept");
      return new Statement.Decision(
          accepts,
          call(statement.decision().atom(), 0),
          place(statement.start),
          place(statement.stop));
    }
    if (statement.distrust() != null) {
      return distrust(statement.distrust());
    }
    if (statement.share() != null) {
      return new Statement.Share(
          name(statement.share().reference().start), statement.share().rows != null);
    }
    if (statement.peer() != null) {
      return new Statement.Peer(name(statement.peer().name().start));
    }
    if (statement.key() != null) {
      return new Statement.Key(
          name(statement.key().reference().start), names(statement.key().name()));
    }
    if (statement.preference() != null) {
      return new Statement.Preference(names(statement.preference().name()));
    }
    return statement.assertion() != null
        ? new Statement.Assertion(name(statement.assertion().reference().start))
        : declaration(statement.declaration());
  }

  private Statement distrust(DatalogParser.DistrustContext distrust) {
    if (distrust.kind == null && distrust.atom() == null) {
      return new Statement.DistrustPeer(name(distrust.subject.start));
    }
    if (distrust.kind == null) {
      throw misplaced(
          distrust.atom(),
          "this `distrust` does not say whom",
          "add `from PEER` or `via RULE`, or write `reject` to keep these rows out whatever they rest on");
    }
    Expression.Call rows =
        distrust.atom() != null
            ? call(distrust.atom(), 0)
            : new Expression.Call(name(distrust.subject.start), List.of(), place(distrust.subject));
    List<PremiseContext> conditions =
        distrust.conditions() == null ? List.of() : distrust.conditions().premise();
    return new Statement.Distrust(
        rows,
        distrust.kind.getText().equals("from"),
        name(distrust.ground.start),
        conditions.stream().map(this::premise).toList());
  }

  private List<Name> names(List<DatalogParser.NameContext> names) {
    return names.stream().map(name -> name(name.start)).toList();
  }

  private Statement declaration(DeclarationContext declaration) {
    Name name = name(declaration.name().start);
    if (declaration.column().size() > Limits.COLUMNS) {
      throw Limits.exceeded("`" + name + "`", Limits.COLUMNS, "columns", name.place()).exception();
    }
    List<Statement.Column> columns = declaration.column().stream().map(this::column).toList();
    boolean isSource = declaration.kind.getType() == DatalogParser.SOURCE;
    if (!isSource && (declaration.location() != null || !declaration.detail().isEmpty())) {
      throw misplaced(
          declaration.location() != null ? declaration.location() : declaration.detail(0),
          "a relation's rows come from rules",
          "write `source` in place of `relation`");
    }
    Feed feed = declaration.location() != null ? external(declaration) : kept(declaration);
    return new Statement.Declaration(name, columns, isSource ? feed : null, peer(declaration));
  }

  private Statement.Column column(ColumnContext column) {
    return new Statement.Column(
        name(column.name().start),
        new Name(column.type().name().getText(), place(column.type())),
        column.type().INTEGER().stream().map(TerminalNode::getText).toList());
  }

  private Feed kept(DeclarationContext declaration) {
    for (ColumnContext column : declaration.column()) {
      if (column.TEXT() != null) {
        throw misplaced(column, "`at` needs a source with `from`", "remove the `at`");
      }
    }
    for (DetailContext detail : declaration.detail()) {
      if (!detail.option().isEmpty()) {
        throw misplaced(detail, "`with` needs a source with `from`", "add `from \"FILE\"` first");
      }
    }
    return new Feed.Kept();
  }

  private Feed external(DeclarationContext declaration) {
    Map<String, Feed.Option> options = new LinkedHashMap<>();
    for (DetailContext detail : declaration.detail()) {
      for (OptionContext option : detail.option()) {
        Name name = name(option.name().start);
        Token value = option.value;
        String text = value.getType() == DatalogParser.TEXT ? text(value) : value.getText();
        if (options.put(name.key(), new Feed.Option(name.key(), text, name.place())) != null) {
          throw misplaced(option, "the option `" + name + "` is given twice", "remove one");
        }
      }
    }
    Token location = declaration.location().TEXT().getSymbol();
    return new Feed.External(
        declaration.location().table != null ? Feed.Kind.TABLE : Feed.Kind.FILES,
        text(location),
        declaration.column().stream()
            .map(column -> column.TEXT() == null ? "" : text(column.TEXT().getSymbol()))
            .toList(),
        List.copyOf(options.values()),
        place(location));
  }

  private @Nullable Name peer(DeclarationContext declaration) {
    List<DetailContext> peers =
        declaration.detail().stream().filter(detail -> detail.name() != null).toList();
    if (peers.size() > 1) {
      throw misplaced(peers.get(1), "a source has one `by`", "remove one");
    }
    return peers.isEmpty() ? null : name(peers.get(0).name().start);
  }

  private Statement clause(ClauseContext clause) {
    List<Expression.Call> heads = new ArrayList<>(1);
    for (AtomContext head : clause.atom()) {
      heads.add(call(head, 0));
    }
    List<PremiseContext> body = clause.premise();
    if (heads.size() + body.size() > Limits.PREMISES) {
      throw Limits.exceeded("this rule", Limits.PREMISES, "heads and premises", place(clause.start))
          .exception();
    }
    return new Statement.Clause(
        clause.name() == null ? null : name(clause.name().start),
        clause.existentials() == null
            ? List.of()
            : clause.existentials().variable().stream().map(this::variable).toList(),
        heads,
        body.isEmpty() ? List.of() : body.stream().map(this::premise).toList());
  }

  private Expression premise(PremiseContext premise) {
    return premise.expression().size() == 1
        ? expression(premise.expression(0), 0)
        : operation(name(premise.getChild(TerminalNode.class, 0).getSymbol()), premise, 0);
  }

  Expression.Call call(AtomContext atom, int depth) {
    List<ArgumentContext> written = atom.argument();
    List<Expression.Argument> arguments = new ArrayList<>(written.size());
    for (ArgumentContext argument : written) {
      Name column = argument.getChildCount() > 1 ? name(argument.start) : null;
      arguments.add(new Expression.Argument(column, expression(argument.expression(), depth + 1)));
    }
    return new Expression.Call(name(atom.start), arguments, place(atom));
  }

  private Expression expression(ExpressionContext expression, int depth) {
    if (depth > Limits.DEPTH) {
      throw tooDeep(expression.start);
    } else if (expression instanceof ConstantContext constant) {
      return constant(constant.value);
    } else if (expression instanceof UseContext use) {
      return variable(use.variable());
    } else if (expression instanceof CallContext call) {
      return call(call.atom(), depth);
    } else if (expression instanceof GroupContext group) {
      return expression(group.expression(), depth + 1);
    } else if (expression instanceof InfixContext infix) {
      return operation(name(infix.operator), infix, depth);
    } else if (expression instanceof NullTestContext test) {
      String operator = test.not == null ? "is null" : "is not null";
      return operation(new Name(operator, place(test)), test, depth);
    } else if (expression instanceof PrefixContext prefix) {
      // The sign is part of a number: the least int has no positive counterpart.
      return prefix.operator.getText().equals("-")
              && prefix.expression() instanceof ConstantContext constant
              && constant(constant.value) instanceof Expression.Numeral numeral
          ? new Expression.Numeral("-" + numeral.text(), place(prefix))
          : operation(name(prefix.operator), prefix, depth);
    }
    return new Expression.Wildcard(place(expression));
  }

  private Expression operation(Name operator, ParserRuleContext whole, int depth) {
    List<Expression> operands = new ArrayList<>(2);
    for (ExpressionContext operand : whole.getRuleContexts(ExpressionContext.class)) {
      operands.add(expression(operand, depth + 1));
    }
    return new Expression.Operation(operator, operands, place(whole));
  }

  private Expression constant(Token value) {
    return switch (value.getType()) {
      case DatalogParser.TEXT -> new Expression.Constant(text(value), place(value));
      case DatalogParser.TRUE -> new Expression.Constant(true, place(value));
      case DatalogParser.FALSE -> new Expression.Constant(false, place(value));
      case DatalogParser.NULL -> new Expression.Constant(null, place(value));
      default -> new Expression.Numeral(value.getText(), place(value));
    };
  }

  private Expression.Variable variable(VariableContext variable) {
    return new Expression.Variable(variable.getText(), place(variable));
  }

  private String text(Token quoted) {
    return Texts.unquote(quoted.getText(), place(quoted));
  }

  private ConsortException misplaced(ParserRuleContext what, String message, String help) {
    return Problem.of(Problem.Category.SYNTAX, message).at(place(what)).withHelp(help).exception();
  }

  ConsortException tooDeep(Token at) {
    return Limits.exceeded("this expression", Limits.DEPTH, "levels", place(at)).exception();
  }

  Name name(Token token) {
    return new Name(token.getText(), place(token));
  }

  Place place(Token token) {
    return span(token, token);
  }

  private Place place(ParserRuleContext context) {
    boolean onOneLine = context.start.getLine() == context.stop.getLine();
    return span(context.start, onOneLine ? context.stop : context.start);
  }

  private Place span(Token first, Token last) {
    int length = Math.max(1, last.getStopIndex() - first.getStartIndex() + 1);
    return new Place(file, first.getLine(), first.getCharPositionInLine() + 1, length);
  }
}
