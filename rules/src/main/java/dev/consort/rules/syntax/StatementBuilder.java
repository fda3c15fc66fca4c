package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Attribution;
import dev.consort.rules.grammar.DatalogParser;
import dev.consort.rules.grammar.DatalogParser.AtomContext;
import dev.consort.rules.grammar.DatalogParser.ClauseContext;
import dev.consort.rules.grammar.DatalogParser.StatementContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns ANTLR's tree of one statement into records, and refuses what the grammar lets pass. */
final class StatementBuilder {
  private final Spans spans;
  private final ExpressionBuilder expressions;

  StatementBuilder(Spans spans) {
    this.spans = spans;
    this.expressions = new ExpressionBuilder(spans);
  }

  Statement statement(StatementContext statement) {
    if (statement.clause() != null) {
      return clause(statement.clause());
    }
    if (statement.decision() != null) {
      boolean accepts = statement.decision().verdict.getText().equals("accept");
      return new Statement.Decision(
          accepts,
          expressions.row(statement.decision().row()),
          attribution(statement.decision().attribution()),
          spans.place(statement.start),
          spans.place(statement.stop));
    }
    if (statement.distrust() != null) {
      return distrust(statement.distrust());
    }
    if (statement.share() != null) {
      return new Statement.Share(
          spans.name(statement.share().reference().start), statement.share().rows != null);
    }
    if (statement.peer() != null) {
      return new Statement.Peer(spans.name(statement.peer().name().start));
    }
    if (statement.key() != null) {
      return new Statement.Key(
          spans.name(statement.key().reference().start), names(statement.key().name()));
    }
    if (statement.preference() != null) {
      DatalogParser.PreferenceContext preference = statement.preference();
      return new Statement.Preference(
          preference.ranking() == null ? List.of() : names(preference.ranking().name()),
          preference.reference() == null ? null : spans.name(preference.reference().start));
    }
    return statement.assertion() != null
        ? new Statement.Assertion(spans.name(statement.assertion().reference().start))
        : new DeclarationBuilder(spans).declaration(statement.declaration());
  }

  private Attribution attribution(DatalogParser.@Nullable AttributionContext written) {
    if (written == null) {
      return Attribution.NONE;
    }
    if (written.time != null && !Attribution.isTime(text(written.time))) {
      throw Problem.of(Problem.Category.SYNTAX, written.time.getText() + " is not a time")
          .at(spans.place(written.time))
          .withHelp("write a day, as \"2026-01-31\", or a moment, as \"2026-01-31T09:30:00Z\"")
          .exception();
    }
    return new Attribution(text(written.author), text(written.time), text(written.reason));
  }

  private String text(@Nullable Token quoted) {
    return quoted == null ? "" : spans.text(quoted);
  }

  private Statement distrust(DatalogParser.DistrustContext distrust) {
    if (distrust.kind == null && distrust.atom() == null) {
      return new Statement.DistrustPeer(spans.name(distrust.subject.start));
    }
    if (distrust.kind == null) {
      throw spans.misplaced(
          distrust.atom(),
          "this `distrust` does not say whom",
          "add `from PEER` or `via RULE`, or write `reject` to keep these rows out whatever they rest on");
    }
    Expression.Call rows =
        distrust.atom() != null
            ? expressions.call(distrust.atom(), 0)
            : new Expression.Call(
                spans.name(distrust.subject.start), List.of(), spans.place(distrust.subject));

    return new Statement.Distrust(
        rows,
        distrust.kind.getText().equals("from"),
        spans.name(distrust.ground.start),
        distrust.conditions() == null ? List.of() : expressions.body(distrust.conditions().body()));
  }

  private List<Name> names(List<DatalogParser.NameContext> names) {
    return names.stream().map(name -> spans.name(name.start)).toList();
  }

  private Statement clause(ClauseContext clause) {
    List<Expression.Call> heads = new ArrayList<>(1);
    for (AtomContext head : clause.atom()) {
      heads.add(expressions.call(head, 0));
    }
    if (clause.equality() != null) {
      heads.add(pair(clause));
    }
    List<Expression> body = clause.body() == null ? List.of() : expressions.body(clause.body());
    if (heads.size() + Statement.Clause.premises(body.stream()).count() > Limits.PREMISES) {
      throw Limits.exceeded(
              "this rule", Limits.PREMISES, "heads and premises", spans.place(clause.start))
          .exception();
    }
    return new Statement.Clause(
        clause.name() == null ? null : spans.name(clause.name().start),
        clause.existentials() == null
            ? List.of()
            : clause.existentials().variable().stream().map(expressions::variable).toList(),
        heads,
        body,
        clause.equality() != null);
  }

  private Expression.Call pair(ClauseContext clause) {
    DatalogParser.EqualityContext equality = clause.equality();
    if (clause.name() == null) {
      throw spans.misplaced(
          equality,
          "an equality needs a label",
          "begin the rule with `[name]`: its pairs are listed under that");
    }
    return new Expression.Call(
        spans.name(clause.name().start),
        List.of(
            new Expression.Argument(null, expressions.variable(equality.variable())),
            new Expression.Argument(null, expressions.expression(equality.expression(), 1))),
        spans.place(equality));
  }
}
