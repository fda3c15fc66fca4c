package dev.consort.rules.checking;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * A rule that is safe and well typed. It speaks of visible columns only, and its variables have
 * numbers in place of names: each is an {@link Expr.Field} made by {@link #variable}.
 *
 * @param existentials the variables that stand for unknowns, as {@code exists} lists them
 * @param body in which each {@link Assignment} and {@link Each} uses only variables of positive
 *     atoms and of those before it
 * @param aggregations if there are any, the rule has one head, in which their results stand alone
 */
public record Rule(
    Origin origin,
    List<Expr.Field> existentials,
    List<Head> heads,
    List<Premise> body,
    List<Aggregation> aggregations) {
  public Rule(Origin origin, List<Expr.Field> existentials, List<Head> heads, List<Premise> body) {
    this(origin, existentials, heads, body, List.of());
  }

  /** Binds a variable to a function of all the matches that agree on the rest of the head. */
  public record Aggregation(Expr.Field result, AggregateFunction function, Expr argument) {
    /** Refuses a rule that stands for several, whose groups would be apart. */
    public static Problem notAlone(String function, Place place) {
      return Problem.of(
              Problem.Category.UNSUPPORTED,
              "a rule with `" + function + "` can have one head, no `exists` and no alternatives")
          .at(place)
          .withHelp("derive the rows in one relation, and aggregate them in another");
    }
  }

  public static Expr.Field variable(int number, Type type) {
    return new Expr.Field(0, number, type);
  }

  /** A row that the rule derives. Each value can be {@linkplain Fitting fitted} to its column. */
  public record Head(Relation relation, List<Expr> values) {}

  /** One part of a rule's body. */
  public sealed interface Premise {
    /** The expressions that it reads. */
    Stream<Expr> operands();
  }

  /**
   * An atom. A positive one binds the variables that stand alone as its arguments.
   *
   * @param arguments by column, without the wildcards
   */
  public record Match(Relation relation, SortedMap<Integer, Expr> arguments, boolean negated)
      implements Premise {
    @Override
    public Stream<Expr> operands() {
      return arguments.values().stream();
    }
  }

  /** Names a value, which may be null or an unknown. */
  public record Assignment(Expr.Field variable, Expr value) implements Premise {
    @Override
    public Stream<Expr> operands() {
      return Stream.of(value);
    }
  }

  /** Binds a variable to each piece of a text, or each int of a range. The operands may fail. */
  public record Each(Expr.Field variable, Atom.Generator values) implements Premise {
    @Override
    public Stream<Expr> operands() {
      return values.expressions().stream();
    }
  }

  /** Holds for equal values, and for an unknown and itself. */
  public record Equality(Expr left, Expr right) implements Premise {
    @Override
    public Stream<Expr> operands() {
      return Stream.of(left, right);
    }
  }

  /** Any other condition. To it an unknown is null. */
  public record Test(Expr condition) implements Premise {
    @Override
    public Stream<Expr> operands() {
      return Stream.of(condition);
    }
  }

  public <T extends Premise> Stream<T> premises(Class<T> kind) {
    return body.stream().filter(kind::isInstance).map(kind::cast);
  }

  /** The body's variables that the heads use, in order of first use. They identify an unknown. */
  public List<Expr.Field> frontier() {
    Set<Expr.Field> invented = Set.copyOf(existentials);
    return heads.stream()
        .flatMap(head -> head.values().stream())
        .flatMap(Expr::fields)
        .filter(variable -> !invented.contains(variable))
        .distinct()
        .toList();
  }
}
