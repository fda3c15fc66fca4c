package dev.consort.wire.statements;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client asks for. A list of lexemes is empty where its clause is missing. */
public sealed interface ClientStatement {
  /** The name of a cursor or a prepared statement that stands for all of them. */
  String ALL = "";

  /** A text with no statement in it. */
  record Empty() implements ClientStatement {}

  /** A query. */
  record Ask(List<Lexeme> query) implements ClientStatement {}

  /** A statement that changes a kept source. */
  sealed interface Write extends ClientStatement {
    Target target();

    List<Lexeme> returning();
  }

  /** The source that a statement changes, and what its expressions call that. */
  record Target(Lexeme table, Lexeme alias) {}

  /** One {@code column = value} of a {@code SET}. */
  record Assignment(Lexeme column, List<Lexeme> value) {}

  /** With no assignments, {@code DO NOTHING}. */
  record OnConflict(List<Lexeme> key, List<Assignment> assignments, List<Lexeme> where) {}

  /** It has either the cells of a plain {@code VALUES}, by row, or a query. */
  record Insert(
      Target target,
      List<Lexeme> columns,
      List<List<List<Lexeme>>> rows,
      List<Lexeme> query,
      @Nullable OnConflict conflict,
      List<Lexeme> returning)
      implements Write {}

  /** With no assignments, a {@code DELETE}, whose {@code USING} is the {@code from}. */
  record Modify(
      Target target,
      List<Assignment> assignments,
      List<Lexeme> from,
      List<Lexeme> where,
      List<Lexeme> returning)
      implements Write {}

  /** Deletes all rows of some sources. */
  record Truncate(List<Modify> deletions) implements ClientStatement {}

  /** {@code COPY … FROM STDIN}. */
  record CopyIn(Lexeme table, List<Lexeme> columns, CopyOptions options)
      implements ClientStatement {}

  /** {@code COPY … TO STDOUT}. */
  record CopyOut(List<Lexeme> query, CopyOptions options) implements ClientStatement {}

  /** {@code BEGIN}, with the settings that it makes for the transaction. */
  record Begin(Map<String, String> modes) implements ClientStatement {}

  /** {@code COMMIT} or {@code ROLLBACK}. */
  record End(boolean commits, boolean chains) implements ClientStatement {}

  /** What is done with a savepoint. */
  enum Marking {
    SAVEPOINT,
    RELEASE,
    ROLLBACK
  }

  /** Makes, releases or goes back to a savepoint. */
  record Mark(Marking marking, String name) implements ClientStatement {}

  /** {@code SET}. */
  record Configure(Map<String, String> values, boolean isLocal) implements ClientStatement {}

  /** {@code RESET}, or {@code SET … TO DEFAULT}. */
  record Reset(String name) implements ClientStatement {}

  /** {@code SHOW}. */
  record Show(String name) implements ClientStatement {}

  /** {@code DECLARE … CURSOR}. */
  record Declare(String name, boolean holds, List<Lexeme> query) implements ClientStatement {}

  /** {@code FETCH} or {@code MOVE}, of so many next rows. */
  record Fetch(String name, long count, boolean onlyMoves) implements ClientStatement {}

  /** {@code CLOSE}. */
  record Close(String name) implements ClientStatement {}

  /** {@code DEALLOCATE}. */
  record Deallocate(String name) implements ClientStatement {}

  /** {@code DISCARD ALL}. */
  record Discard() implements ClientStatement {}
}
