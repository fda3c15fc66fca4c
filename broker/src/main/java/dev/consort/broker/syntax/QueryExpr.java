package dev.consort.broker.syntax;

import dev.consort.broker.message.NodeName;
import dev.consort.broker.paths.NodeAxis;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.NumberOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An expression, with its names resolved. Two that differ only in constants are equal. */
public sealed interface QueryExpr {
  /** The expressions directly inside this one. */
  default List<QueryExpr> children() {
    return List.of();
  }

  /** This expression and all inside it. */
  default Stream<QueryExpr> descendants() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(QueryExpr::descendants));
  }

  /** Whether the value depends on the context item, its position or the number of items. */
  default boolean usesFocus() {
    return withSameFocus()
        .anyMatch(expr -> expr instanceof Context || expr instanceof Along || expr.isPosition());
  }

  /** Whether, as a predicate, this may be a position or may look at one. */
  default boolean mayDependOnPosition() {
    boolean neverNumeric =
        this instanceof Compare
            || this instanceof Logic
            || this instanceof Matches
            || this instanceof Down
            || this instanceof Along
            || this instanceof Union
            || (this instanceof Cast cast && cast.isTest())
            || (this instanceof Call call && call.function().returnsBoolean());
    return !neverNumeric || withSameFocus().anyMatch(QueryExpr::isPosition);
  }

  private boolean isPosition() {
    return this instanceof Call call
        && (call.function() == Builtin.POSITION || call.function() == Builtin.LAST);
  }

  /** This expression, and those inside it that have the same context item. */
  private Stream<QueryExpr> withSameFocus() {
    boolean refocuses = this instanceof Down || this instanceof Filter || this instanceof ForEach;
    return Stream.concat(
        Stream.of(this),
        children().stream()
            .limit(refocuses ? 1 : Long.MAX_VALUE)
            .flatMap(QueryExpr::withSameFocus));
  }

  /** A value other than the empty string, which is in {@link ParsedQuery#constants}. */
  record Constant(int index, Kind kind) implements QueryExpr {
    /** As much of its type as a plan depends on. */
    public enum Kind {
      TEXT,
      NUMBER,
      DATE,
      DATE_TIME,
      OTHER;

      static Kind of(Atomic value) {
        if (value instanceof Atomic.Moment moment) {
          return moment.isDate() ? DATE : DATE_TIME;
        }
        return value instanceof Atomic.Text
            ? TEXT
            : value instanceof Atomic.Numeric ? NUMBER : OTHER;
      }
    }
  }

  /** A value that shapes the plan, and so stays in it: a position, or the empty string. */
  record Literal(Atomic value) implements QueryExpr {}

  /** {@code $name}. */
  record Variable(String name) implements QueryExpr {}

  /** {@code .} */
  record Context() implements QueryExpr {}

  /** The leading {@code /} of a path. */
  record Root() implements QueryExpr {}

  /** The first so many nodes of {@code axis::test} from the context item, in the axis's order. */
  record Along(NodeAxis axis, NodeTest test, int most) implements QueryExpr {}

  /** {@code input/step[predicate]…}, where positions count among siblings. */
  record Down(QueryExpr input, PathStep step, List<QueryExpr> predicates) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      List<QueryExpr> children = new ArrayList<>(predicates);
      children.add(0, input);
      return children;
    }
  }

  /** {@code input/each}, for anything other than a step down, or else {@code input ! each}. */
  record ForEach(QueryExpr input, QueryExpr each, boolean isPath) implements QueryExpr {
    public ForEach(QueryExpr input, QueryExpr each) {
      this(input, each, true);
    }

    @Override
    public List<QueryExpr> children() {
      return List.of(input, each);
    }
  }

  /** {@code (input)[predicate]}, where positions count through the whole input. */
  record Filter(QueryExpr input, QueryExpr predicate) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(input, predicate);
    }
  }

  /** {@code a | b | …} */
  record Union(List<QueryExpr> children) implements QueryExpr {}

  /** {@code a, b, …} */
  record Sequence(List<QueryExpr> children) implements QueryExpr {}

  /** {@code a and b and …}, or the same with {@code or}. */
  record Logic(boolean and, List<QueryExpr> children) implements QueryExpr {}

  /** {@code left = right} if general, and {@code left eq right} if not. */
  record Compare(Comparison comparison, boolean general, QueryExpr left, QueryExpr right)
      implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(left, right);
    }
  }

  /** {@code left + right}. */
  record Calculate(NumberOperator operator, QueryExpr left, QueryExpr right) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(left, right);
    }
  }

  /** {@code function(a, b, …)}. */
  record Call(Builtin function, List<QueryExpr> children) implements QueryExpr {
    static Call of(Builtin function, QueryExpr... arguments) {
      return new Call(function, List.of(arguments));
    }
  }

  /** {@code matches}, with lists of texts from each of which a match must hold one. */
  record Matches(Call call, List<List<QueryExpr>> clues, boolean isFolded) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return call.children();
    }
  }

  /** {@code input cast as type}, or {@code castable} if it is a test. */
  record Cast(QueryExpr input, Builtin type, boolean allowsEmpty, boolean isTest)
      implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(input);
    }
  }

  /** {@code map { key: value, … }}, whose children are keys and values in turn. */
  record NewMap(List<QueryExpr> children) implements QueryExpr {}

  /** {@code [a, b]} if square, and otherwise {@code array { a }}, where each item is a member. */
  record NewArray(List<QueryExpr> children, boolean isSquare) implements QueryExpr {}

  /** A whole query that is one constant element around one expression, which decides delivery. */
  record Envelope(Element element) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return element.children();
    }
  }

  /** {@code if (condition) then whenTrue else whenFalse}. */
  record If(QueryExpr condition, QueryExpr whenTrue, QueryExpr whenFalse) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(condition, whenTrue, whenFalse);
    }
  }

  /** Clauses, then {@code order by}, then {@code return}. */
  record Flwr(List<Clause> clauses, List<OrderKey> order, QueryExpr result) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      List<QueryExpr> children = new ArrayList<>();
      clauses.forEach(clause -> children.add(clause.value()));
      order.forEach(key -> children.add(key.value()));
      children.add(result);
      return children;
    }
  }

  /** One key of {@code order by}. */
  record OrderKey(QueryExpr value, boolean descending, boolean emptyGreatest) {}

  /** An element constructor, with the namespaces that it declares. */
  record Element(
      NodeName name,
      Map<String, String> declarations,
      List<Attribute> attributes,
      List<QueryExpr> content)
      implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return Stream.<QueryExpr>concat(attributes.stream(), content.stream()).toList();
    }
  }

  /** An attribute constructor, whose value is its children's, run together. */
  record Attribute(NodeName name, List<QueryExpr> children) implements QueryExpr {}

  /** Characters written out in a constructor, as opposed to an expression in braces. */
  record Written(QueryExpr text) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return List.of(text);
    }
  }
}
