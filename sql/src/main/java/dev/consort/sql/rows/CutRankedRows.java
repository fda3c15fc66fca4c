package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.groups.WindowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stores only the leading rows of a ranking whose readers want no others.
 *
 * <pre>
 * before   window(rank) of rows           read where rank &lt;= 3
 * after    window(rank) of top 3 of rows  read where rank &lt;= 3
 * </pre>
 */
final class CutRankedRows {
  private CutRankedRows() {}

  /** Each node comes after all that it reads. */
  static List<Node> in(List<Node> nodes, Origin origin) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Node.Window window
          && window.calls().size() == 1
          && window.calls().get(0) instanceof WindowCall.Positional call
          && (call.function() == WindowFunction.ROW_NUMBER
              || call.function() == WindowFunction.RANK)
          && lastRead(window, nodes) < Cut.ALL) {
        Cut cut =
            new Cut(
                call.order(), 0, lastRead(window, nodes), call.function() == WindowFunction.RANK);
        List<Type> types = window.inputTypes();
        Node top =
            new Node.Top(window.name() + "top", types, window.input(), window.partition(), cut);
        result.add(top);
        result.add(
            window.withInput(List.of(Term.copying(Atom.scan(top.name()), types).from(origin))));
      } else {
        result.add(node);
      }
    }
    return result;
  }

  /** The highest rank that any reader lets through. */
  private static long lastRead(Node.Window window, List<Node> nodes) {
    long last = 0;
    for (Term term : nodes.stream().flatMap(node -> node.input().stream()).toList()) {
      for (int i = 0; i < term.atoms().size(); i++) {
        if (term.atoms().get(i) instanceof Atom.Read read
            && read.table().node().equals(window.name())) {
          Field rank = new Field(i, window.inputTypes().size(), Type.INT);
          Stream<Expr> tests =
              Stream.concat(term.conditions().stream(), read.expressions().stream());
          last = Math.max(last, tests.mapToLong(test -> bound(rank, test)).min().orElse(Cut.ALL));
        }
      }
    }
    return last;
  }

  private static long bound(Field rank, Expr condition) {
    if (condition instanceof Expr.Call call
        && call.arguments().size() == 2
        && call.arguments().get(0).equals(rank)
        && Literals.value(call.arguments().get(1)) instanceof Long number
        && number > 0) {
      return switch (call.function()) {
        case EQUAL, LESS_OR_EQUAL -> number;
        case LESS -> number - 1;
        default -> Cut.ALL;
      };
    }
    return Cut.ALL;
  }
}
