package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.SourceFeed;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What stands between two full stops. */
public sealed interface Statement {
  /**
   * A {@code source} or a {@code relation}.
   *
   * @param feed where a source's rows come from, and null for a relation
   * @param peer whose data a source is, if {@code by} says
   */
  record Declaration(
      Name name, List<Column> columns, @Nullable SourceFeed feed, @Nullable Name peer)
      implements Statement {}

  /**
   * A column's name, and its type.
   *
   * @param type with single spaces and without any texts, as in {@code character varying(9)[]}
   * @param texts the name and the labels of a type that is written out
   */
  record Column(Name name, Name type, List<String> texts) {}

  /** A declaration with a syntax error. Its name is known, so that its uses are no errors. */
  record Unreadable(Name name) implements Statement {}

  /** {@code assert empty}. */
  record Assertion(Name relation) implements Statement {}

  /**
   * {@code distrust ROWS from PEER} or {@code via RULE}.
   *
   * @param rows with no arguments where only the relation was named
   */
  record Distrust(Expression.Call rows, boolean namesPeer, Name ground, List<Expression> conditions)
      implements Statement {}

  /** {@code distrust PEER}. */
  record DistrustPeer(Name peer) implements Statement {}

  /** An acceptance or a rejection, with the places of its first word and its full stop. */
  record Decision(
      boolean accepts, Expression.Call row, Attribution attribution, Place start, Place stop)
      implements Statement {}

  /** {@code key}. */
  record Key(Name relation, List<Name> columns) implements Statement {}

  /**
   * {@code prefer}, the most preferred first.
   *
   * @param relation the one that {@code for} names, or null for all that have no preference of
   *     their own
   */
  record Preference(List<Name> peers, @Nullable Name relation) implements Statement {}

  /** {@code share}, or {@code share rows}. */
  record Share(Name relation, boolean asRows) implements Statement {}

  /** {@code peer}. */
  record Peer(Name name) implements Statement {}

  /**
   * A rule, or a fact if it has nothing but heads.
   *
   * @param equates whether it is an equality rule. Its head is then its label, with the two sides
   */
  record Clause(
      @Nullable Name label,
      List<Expression.Variable> existentials,
      List<Expression.Call> heads,
      List<Expression> body,
      boolean equates)
      implements Statement {
    /**
     * What stands before a bracket in each premise: the relations that it reads, and some
     * functions.
     */
    public Stream<Name> premiseNames() {
      return premises(body.stream())
          .map(
              premise ->
                  premise instanceof Expression.Operation not && not.is("!")
                      ? not.operands().get(0)
                      : premise)
          .flatMap(
              premise ->
                  premise instanceof Expression.Call call
                      ? Stream.of(call.name())
                      : Stream.empty());
    }

    /** The premises of all alternatives. */
    static Stream<Expression> premises(Stream<Expression> body) {
      return body.flatMap(
          each ->
              each instanceof Expression.Group group ? premises(group.parts()) : Stream.of(each));
    }

    public Place place() {
      return label != null ? label.place() : heads.get(0).name().place();
    }
  }
}
