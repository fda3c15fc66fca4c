package dev.consort.broker.syntax;

import dev.consort.broker.values.Builtin;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Parses one FLWR expression, or one {@code some} or {@code every}, which becomes a FLWR. */
final class FlwrParser {
  private final Parser parser;
  private final Scanner in;
  private final int outerVariables;
  private final List<Clause> clauses = new ArrayList<>();

  FlwrParser(Parser parser) {
    this.parser = parser;
    this.in = parser.in;
    this.outerVariables = parser.variables.size();
  }

  static boolean starts(Scanner in) {
    refuseWindow(in);
    return in.seesTokens("for", "$")
        || in.seesTokens("let", "$")
        || in.seesTokens("some", "$")
        || in.seesTokens("every", "$");
  }

  QueryExpr parse() {
    QueryExpr parsed = in.seesTokens("some") || in.seesTokens("every") ? quantified() : flwr();
    parser.variables.subList(outerVariables, parser.variables.size()).clear();
    return parsed;
  }

  private QueryExpr flwr() {
    while (true) {
      refuseWindow(in);
      if (in.acceptToken("for")) {
        bindings(true, true);
      } else if (in.acceptToken("let")) {
        bindings(false, false);
      } else if (in.acceptToken("where")) {
        add(new Clause.Where(parser.single()));
      } else if (in.acceptToken("group")) {
        group();
      } else {
        break;
      }
    }
    List<QueryExpr.OrderKey> order = order();
    if (in.seesTokens("count", "$")) {
      throw in.unsupported("a count clause");
    }
    if (Stream.of("for", "let", "where", "group", "order", "stable").anyMatch(in::seesTokens)) {
      throw in.unsupported("a clause after \"order by\"");
    }
    in.expect("return");
    return new QueryExpr.Flwr(List.copyOf(clauses), order, parser.single());
  }

  private QueryExpr quantified() {
    boolean some = in.qualifiedName().equals("some");
    bindings(true, false);
    in.expect("satisfies");
    QueryExpr test = parser.single();
    add(new Clause.Where(some ? test : QueryExpr.Call.of(Builtin.NOT, test)));
    QueryExpr witnesses =
        new QueryExpr.Flwr(List.copyOf(clauses), List.of(), QueryExpr.Call.of(Builtin.TRUE));
    return QueryExpr.Call.of(some ? Builtin.EXISTS : Builtin.EMPTY, witnesses);
  }

  private void bindings(boolean iterate, boolean allowPosition) {
    do {
      String variable = variable();
      if (in.seesTokens("as") || in.seesTokens("allowing")) {
        throw in.unsupported(in.sees("as") ? "a type declaration" : "\"allowing empty\"");
      }
      String position = allowPosition && in.acceptToken("at") ? variable() : null;
      if (variable.equals(position)) {
        throw in.error("$" + variable + " cannot be its own position");
      }
      in.expect(iterate ? "in" : ":=");
      QueryExpr value = parser.single();
      add(iterate ? new Clause.For(variable, position, value) : new Clause.Let(variable, value));
      parser.variables.add(variable);
      if (position != null) {
        parser.variables.add(position);
      }
    } while (in.accept(","));
  }

  private void group() {
    in.expect("by");
    List<String> keys = new ArrayList<>();
    do {
      String key = variable();
      if (in.accept(":=")) {
        add(new Clause.Let(key, parser.single()));
        parser.variables.add(key);
      } else if (parser.variables.lastIndexOf(key) < outerVariables) {
        throw in.error("$" + key + " is not bound by this expression, so it cannot be grouped by");
      }
      if (in.seesTokens("as") || in.seesTokens("collation")) {
        throw in.unsupported(in.sees("as") ? "a type declaration" : "a collation");
      }
      keys.add(key);
    } while (in.accept(","));
    add(new Clause.Group(List.copyOf(keys)));
  }

  private void add(Clause clause) {
    clauses.add(clause);
    parser.checkDepth(Math.max(clauses.size(), parser.variables.size()));
  }

  private String variable() {
    in.expect("$");
    String name = in.qualifiedName();
    if (name.contains(":")) {
      throw in.unsupported("a variable with a prefix");
    }
    return name;
  }

  private List<QueryExpr.OrderKey> order() {
    if (!in.acceptToken("stable") && !in.seesTokens("order")) {
      return List.of();
    }
    in.expect("order");
    in.expect("by");
    List<QueryExpr.OrderKey> keys = new ArrayList<>();
    do {
      QueryExpr value = parser.single();
      boolean descending = !in.acceptToken("ascending") && in.acceptToken("descending");
      boolean emptyGreatest = false;
      if (in.acceptToken("empty")) {
        emptyGreatest = !in.seesTokens("least");
        in.expect(emptyGreatest ? "greatest" : "least");
      }
      if (in.seesTokens("collation")) {
        throw in.unsupported("a collation");
      }
      keys.add(new QueryExpr.OrderKey(value, descending, emptyGreatest));
    } while (in.accept(","));
    return List.copyOf(keys);
  }

  private static void refuseWindow(Scanner in) {
    if (in.seesTokens("for", "tumbling") || in.seesTokens("for", "sliding")) {
      throw in.unsupported("a window clause");
    }
  }
}
