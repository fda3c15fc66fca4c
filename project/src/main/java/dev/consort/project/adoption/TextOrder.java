package dev.consort.project.adoption;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.program.Program;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the views whose rows depend on how text sorts. */
final class TextOrder {
  private static final Set<Function> COMPARING =
      Set.of(
          Function.LESS,
          Function.LESS_OR_EQUAL,
          Function.GREATER,
          Function.GREATER_OR_EQUAL,
          Function.LEAST,
          Function.GREATEST);

  private TextOrder() {}

  /** The relations that order text in their own definitions. */
  static Set<String> in(Program program) {
    return program.nodes().values().stream()
        .filter(node -> compares(node) || sorts(node))
        .map(Node::owner)
        .collect(Collectors.toSet());
  }

  private static boolean compares(Node node) {
    return node.input().stream()
        .flatMap(Term::expressions)
        .flatMap(Expr::parts)
        .anyMatch(
            part ->
                part instanceof Expr.Call call
                    && COMPARING.contains(call.function())
                    && call.arguments().get(0).type().equals(Type.TEXT));
  }

  private static boolean sorts(Node node) {
    return node instanceof Node.Grouped grouped
        && sortedColumns(node)
            .anyMatch(column -> grouped.inputTypes().get(column).equals(Type.TEXT));
  }

  private static Stream<Integer> sortedColumns(Node node) {
    if (node instanceof Node.Top top) {
      return columns(top.cut().order());
    } else if (node instanceof Node.Aggregate aggregate) {
      return aggregate.calls().stream().flatMap(TextOrder::sortedColumns);
    }
    return ((Node.Window) node)
        .calls().stream()
            .flatMap(
                call ->
                    Stream.concat(
                        columns(call.order()),
                        call instanceof WindowCall.Aggregated over
                            ? sortedColumns(over.call())
                            : Stream.empty()));
  }

  private static Stream<Integer> sortedColumns(AggregateCall call) {
    boolean picks = call.function().sqlName().matches("min|max|percentile_disc");
    return picks || (call.distinct() && call.type().equals(Type.TEXT))
        ? call.arguments().stream()
        : columns(call.order());
  }

  private static Stream<Integer> columns(List<SortKey> order) {
    return order.stream().map(SortKey::column);
  }
}
