package dev.consort.broker.syntax;

import dev.consort.broker.message.Name;
import dev.consort.broker.paths.Step;
import dev.consort.broker.values.Arithmetic;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An expression, with its names resolved. Two that differ only in constants are equal. */
public sealed interface Expr {
  /** The expressions directly inside this one. */
  default List<Expr> children() {
    return List.of();
  }

  /** This expression and all inside it. */
  default Stream<Expr> descendants() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Expr::descendants));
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
    return !neverNumeric || withSameFocus().anyMatch(Expr::isPosition);
  }

  private boolean isPosition() {
    return this instanceof Call call
        && (call.function() == Builtin.POSITION || call.function() == Builtin.LAST);
  }

  /** This expression, and those inside it that have the same context item. */
  private Stream<Expr> withSameFocus() {
    boolean refocuses = this instanceof Down || this instanceof Filter || this instanceof ForEach;
    return Stream.concat(
        Stream.of(this),
        children().stream().limit(refocuses ? 1 : Long.MAX_VALUE).flatMap(Expr::withSameFocus));
  }

  /** A string that is not empty, or a number, whose value is in {@link Query#constants}. */
  record Constant(int index, boolean numeric) implements Expr {}

  /** A value that shapes the plan, and so stays in it: a position, or the empty string. */
  record Literal(Atomic value) implements Expr {}

  /** {@code $name}. */
  record Variable(String name) implements Expr {}

  /** {@code .} */
  record Context() implements Expr {}

  /** The leading {@code /} of a path. */
  record Root() implements Expr {}

  /** {@code ..} */
  record Parent() implements Expr {}

  /** {@code input/step[predicate]…}, where positions count among siblings. */
  record Down(Expr input, Step step, List<Expr> predicates) implements Expr {
    @Override
    public List<Expr> children() {
      return Stream.concat(Stream.of(input), predicates.stream()).toList();
    }
  }

  /** {@code input/each}, for anything other than a step down. */
  record ForEach(Expr input, Expr each) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(input, each);
    }
  }

  /** {@code (input)[predicate]}, where positions count through the whole input. */
  record Filter(Expr input, Expr predicate) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(input, predicate);
    }
  }

  /** {@code a | b | …} */
  record Union(List<Expr> children) implements Expr {}

  /** {@code a, b, …} */
  record Sequence(List<Expr> children) implements Expr {}

  /** {@code a and b and …}, or the same with {@code or}. */
  record Logic(boolean and, List<Expr> children) implements Expr {}

  /** {@code left = right} if general, and {@code left eq right} if not. */
  record Compare(Comparison comparison, boolean general, Expr left, Expr right) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(left, right);
    }
  }

  /** {@code left + right}. */
  record Calculate(Arithmetic operator, Expr left, Expr right) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(left, right);
    }
  }

  /** {@code function(a, b, …)}. */
  record Call(Builtin function, List<Expr> children) implements Expr {
    static Call of(Builtin function, Expr... arguments) {
      return new Call(function, List.of(arguments));
    }
  }

  /** {@code if (condition) then whenTrue else whenFalse}. */
  record If(Expr condition, Expr whenTrue, Expr whenFalse) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(condition, whenTrue, whenFalse);
    }
  }

  /** Clauses, then {@code order by}, then {@code return}. */
  record Flwr(List<Clause> clauses, List<OrderKey> order, Expr result) implements Expr {
    @Override
    public List<Expr> children() {
      List<Expr> children = new ArrayList<>();
      clauses.forEach(clause -> children.add(clause.value()));
      order.forEach(key -> children.add(key.value()));
      children.add(result);
      return children;
    }
  }

  /** One key of {@code order by}. */
  record OrderKey(Expr value, boolean descending, boolean emptyGreatest) {}

  /** An element constructor, with the namespaces that it declares. */
  record Element(
      Name name, Map<String, String> declarations, List<Attribute> attributes, List<Expr> content)
      implements Expr {
    @Override
    public List<Expr> children() {
      return Stream.<Expr>concat(attributes.stream(), content.stream()).toList();
    }
  }

  /** An attribute constructor, whose value is its children's, run together. */
  record Attribute(Name name, List<Expr> children) implements Expr {}

  /** Characters written out in a constructor, as opposed to an expression in braces. */
  record Written(Expr text) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(text);
    }
  }
}
