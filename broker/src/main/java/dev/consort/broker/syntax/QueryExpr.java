package dev.consort.broker.syntax;

import dev.consort.broker.message.NodeName;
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
        .anyMatch(expr -> expr instanceof Context || expr instanceof Parent || expr.isPosition());
  }

  /** Whether, as a predicate, this may be a position or may look at one. */
  default boolean mayDependOnPosition() {
    boolean neverNumeric =
        this instanceof Compare
            || this instanceof Logic
            || this instanceof Down
            || this instanceof Union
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

  /** A string that is not empty, or a number, whose value is in {@link ParsedQuery#constants}. */
  record Constant(int index, boolean numeric) implements QueryExpr {}

  /** A value that shapes the plan, and so stays in it: a position, or the empty string. */
  record Literal(Atomic value) implements QueryExpr {}

  /** {@code $name}. */
  record Variable(String name) implements QueryExpr {}

  /** {@code .} */
  record Context() implements QueryExpr {}

  /** The leading {@code /} of a path. */
  record Root() implements QueryExpr {}

  /** {@code ..} */
  record Parent() implements QueryExpr {}

  /** {@code input/step[predicate]…}, where positions count among siblings. */
  record Down(QueryExpr input, PathStep step, List<QueryExpr> predicates) implements QueryExpr {
    @Override
    public List<QueryExpr> children() {
      return Stream.concat(Stream.of(input), predicates.stream()).toList();
    }
  }

  /** {@code input/each}, for anything other than a step down. */
  record ForEach(QueryExpr input, QueryExpr each) implements QueryExpr {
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
