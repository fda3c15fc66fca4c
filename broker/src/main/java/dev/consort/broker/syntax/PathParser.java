package dev.consort.broker.syntax;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.paths.NodeAxis;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses paths, their steps, and the primary expressions that may stand for a step. */
final class PathParser {
  private static final Map<String, NodeTest> KIND_TESTS =
      Map.of(
          "text", NodeTest.of(NodeKind.TEXT),
          "comment", NodeTest.of(NodeKind.COMMENT),
          "node", NodeTest.ANY_CHILD);

  /** What {@code //} visits before anything other than a step down. */
  private static final QueryExpr SELF_AND_BELOW =
      new QueryExpr.Union(
          List.of(
              new QueryExpr.Context(),
              new QueryExpr.Down(
                  new QueryExpr.Context(), new PathStep(true, NodeTest.ANY_CHILD), List.of())));

  private final Parser parser;

  PathParser(Parser parser) {
    this.parser = parser;
  }

  QueryExpr path() {
    Scanner in = parser.in;
    QueryExpr path;
    if (in.accept("/")) {
      boolean anyDepth = in.rawAccept("/");
      if (!anyDepth && !seesStep()) {
        return new QueryExpr.Root();
      }
      path = step(new QueryExpr.Root(), anyDepth, false);
    } else {
      path = step(new QueryExpr.Context(), false, true);
    }
    while (in.accept("/")) {
      path = step(path, in.rawAccept("/"), false);
    }
    return path;
  }

  /** After a lone slash, the standard reads as a step whatever could begin one, even {@code <}. */
  private boolean seesStep() {
    Scanner in = parser.in;
    return in.seesName()
        || Stream.of("@", "*", ".", "(", "$").anyMatch(in::sees)
        || (in.sees("<") && !in.sees("<=") && !in.sees("<<"));
  }

  /** One step from {@code input}, which the text leaves out if this is the {@code first}. */
  private QueryExpr step(QueryExpr input, boolean anyDepth, boolean first) {
    Scanner in = parser.in;
    QueryExpr each = primary();
    boolean isReverse = false;
    if (each == null) {
      String axis = axis();
      NodeTest test = nodeTest(axis.equals("attribute") ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT);
      boolean descendant = axis.equals("descendant");
      NodeAxis walked = NodeAxis.named(axis);
      if (walked != null) {
        each =
            new QueryExpr.Along(walked, test, in.seesTokens("[", "1", "]") ? 1 : Integer.MAX_VALUE);
        isReverse = walked.isReverse();
      } else if (descendant && in.sees("[")) {
        each = new QueryExpr.Down(new QueryExpr.Context(), new PathStep(true, test), List.of());
      } else {
        return new QueryExpr.Down(input, new PathStep(anyDepth || descendant, test), predicates());
      }
    }
    for (QueryExpr predicate : predicates()) {
      each = new QueryExpr.Filter(each, predicate);
    }
    if (isReverse) {
      // Its predicates have counted backwards, and a union restores the document's order.
      each = new QueryExpr.Union(List.of(each));
    }
    return first
        ? each
        : new QueryExpr.ForEach(
            anyDepth ? new QueryExpr.ForEach(input, SELF_AND_BELOW) : input, each);
  }

  private List<QueryExpr> predicates() {
    Scanner in = parser.in;
    List<QueryExpr> predicates = new ArrayList<>();
    while (in.accept("[")) {
      int start = in.position;
      Atomic position = in.acceptNumber();
      if (position != null && in.sees("]")) {
        predicates.add(new QueryExpr.Literal(position));
      } else {
        in.position = start;
        predicates.add(parser.expression());
      }
      in.expect("]");
      parser.checkDepth(predicates.size());
    }
    return List.copyOf(predicates);
  }

  private String axis() {
    Scanner in = parser.in;
    if (in.accept("@")) {
      return "attribute";
    }
    int start = in.position;
    String axis = in.seesName() ? in.rawName() : "";
    if (!in.accept("::")) {
      in.position = start;
      return "child";
    }
    if (!List.of("child", "attribute", "descendant").contains(axis)
        && NodeAxis.named(axis) == null) {
      in.position = start;
      throw in.unsupported("the " + axis + " axis");
    }
    return axis;
  }

  private NodeTest nodeTest(NodeKind kind) {
    Scanner in = parser.in;
    if (in.accept("*")) {
      return new NodeTest(kind, null, null, in.rawAccept(":") ? in.rawName() : null);
    }
    if (in.accept("Q{")) {
      StringBuilder uri = new StringBuilder();
      while (!in.rawAccept("}")) {
        if (in.rawSees("{")) {
          throw in.expected("\"}\"");
        }
        uri.append(in.rawSees("&") ? in.rawReference() : in.rawNext("\"}\""));
      }
      String local = in.rawAccept("*") ? null : in.rawName();
      return new NodeTest(kind, uri.toString().strip(), null, local);
    }
    if (!in.seesName()) {
      throw in.expected("an expression");
    }
    String name = in.rawQualifiedName();
    if (in.rawAccept(":*")) {
      return parser.names.test(kind, name, null, in);
    }
    if (in.accept("(")) {
      NodeTest test = KIND_TESTS.get(name);
      if (test == null || kind == NodeKind.ATTRIBUTE) {
        throw in.unsupported("the test " + name + "() on this axis");
      }
      in.expect(")");
      return test;
    }
    int colon = name.indexOf(':');
    return parser.names.test(
        kind, name.substring(0, Math.max(0, colon)), name.substring(colon + 1), in);
  }

  /** The primary expression that comes next, or null if a step down does. */
  private @Nullable QueryExpr primary() {
    Scanner in = parser.in;
    Atomic number = in.acceptNumber();
    if (number != null || in.seesString()) {
      return parser.constants.add(number != null ? number : new Atomic.Text(in.string()));
    }
    if (in.accept(".")) {
      return in.rawAccept(".")
          ? new QueryExpr.Along(NodeAxis.PARENT, NodeTest.ANY_CHILD, 1)
          : new QueryExpr.Context();
    }
    if (in.sees("(#") || in.sees("``[")) {
      throw in.unsupported(in.sees("(") ? "a pragma" : "a string constructor");
    }
    if (in.accept("[")) {
      return new QueryExpr.NewArray(arguments("]"), true);
    }
    if (in.accept("(")) {
      return parser.until(")");
    }
    if (in.accept("$")) {
      String name = in.qualifiedName();
      QueryExpr value =
          parser.variables.contains(name)
              ? new QueryExpr.Variable(name)
              : parser.constants.named(name);
      if (value == null) {
        in.position -= name.length() + 1;
        throw in.error("the variable $" + name + " is not declared");
      }
      return value;
    }
    if (in.sees("<")) {
      return new ConstructorParser(parser).direct();
    }
    return in.seesName() && !in.sees("Q{") ? named() : null;
  }

  private @Nullable QueryExpr named() {
    Scanner in = parser.in;
    int start = in.position;
    String name = in.rawQualifiedName();
    if (in.sees("(") && !KIND_TESTS.containsKey(name)) {
      return call(name, start, List.of());
    }
    if (name.equals("array") && in.accept("{")) {
      return new QueryExpr.NewArray(List.of(parser.until("}")), false);
    }
    if (name.equals("map") && in.accept("{")) {
      return map();
    }
    if (in.sees("{") || in.sees("#")) {
      boolean reference = in.sees("#");
      in.position = start;
      throw in.unsupported(reference ? "a function reference" : "\"" + name + " {\"");
    }
    if (List.of("element", "attribute", "processing-instruction", "namespace").contains(name)
        && in.seesName()) {
      String target = in.rawQualifiedName();
      if (in.accept("{")) {
        return new ConstructorParser(parser).computed(name, target);
      }
    }
    in.position = start;
    return null;
  }

  private QueryExpr map() {
    Scanner in = parser.in;
    List<QueryExpr> entries = new ArrayList<>();
    while (entries.isEmpty() ? !in.sees("}") : in.accept(",")) {
      entries.add(parser.single());
      in.expect(":");
      entries.add(parser.single());
    }
    in.expect("}");
    return new QueryExpr.NewMap(List.copyOf(entries));
  }

  private List<QueryExpr> arguments(String close) {
    List<QueryExpr> all = parser.in.sees(close) ? List.of() : parser.separated(",", parser::single);
    parser.in.expect(close);
    return all;
  }

  /** The call after {@code input =>}. */
  QueryExpr arrow(QueryExpr input) {
    Scanner in = parser.in;
    if (!in.seesName()) {
      throw in.unsupported("a dynamic function call");
    }
    int start = in.position;
    return call(in.rawQualifiedName(), start, List.of(input));
  }

  private QueryExpr call(String name, int start, List<QueryExpr> before) {
    Scanner in = parser.in;
    Builtin function = null;
    List<QueryExpr> arguments = List.of();
    // What has no form of any length may not be a call at all, as in "typeswitch (".
    boolean known = IntStream.range(0, 4).anyMatch(n -> parser.names.function(name, n) != null);
    if (known) {
      in.expect("(");
      arguments = Stream.concat(before.stream(), arguments(")").stream()).toList();
      function = parser.names.function(name, arguments.size());
    }
    if (function == null) {
      in.position = start;
      throw in.unsupported(name + "()" + (known ? " with " + arguments.size() + " arguments" : ""));
    }
    if (arguments.isEmpty() && function.defaultsToContext()) {
      boolean ofString = function == Builtin.STRING_LENGTH || function == Builtin.NORMALIZE_SPACE;
      arguments =
          List.of(
              ofString
                  ? QueryExpr.Call.of(Builtin.STRING, new QueryExpr.Context())
                  : new QueryExpr.Context());
    }
    return parser.constants.call(function, arguments);
  }
}
