package dev.consort.wire.statements;

import dev.consort.wire.statements.ClientStatement.Assignment;
import dev.consort.wire.statements.ClientStatement.Modify;
import dev.consort.wire.statements.ClientStatement.OnConflict;
import dev.consort.wire.statements.ClientStatement.Target;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code TRUNCATE}, after that word. */
record WriteReader(LexemeCursor words) {
  private static final String RETURNING = "returning";

  ClientStatement insert() {
    words.expect("into");
    Target target = target(false);
    boolean isQuery = Lexeme.at(words.peek().inside(), 0).startsQuery();
    List<Lexeme> columns = isQuery ? List.of() : words.names();
    List<Lexeme> query = List.of();
    List<List<List<Lexeme>>> rows = List.of(List.of());
    if (!words.accept("default", "values")) {
      if (!words.peek().startsQuery()) {
        throw words.expected("VALUES or a query");
      }
      query = words.until("on", RETURNING);
      rows = plainValues(query);
    }
    OnConflict conflict = words.accept("on", "conflict") ? conflict() : null;
    return new ClientStatement.Insert(
        target, columns, rows, rows.isEmpty() ? query : List.of(), conflict, returning());
  }

  Modify update() {
    Target target = target(true);
    words.expect("set");
    return new Modify(
        target,
        assignments(words.until("from", "where", RETURNING)),
        words.clause("from", "where", RETURNING),
        words.clause("where", RETURNING),
        returning());
  }

  Modify delete() {
    words.expect("from");
    return new Modify(
        target(true),
        List.of(),
        words.clause("using", "where", RETURNING),
        words.clause("where", RETURNING),
        returning());
  }

  ClientStatement truncate() {
    words.accept("table");
    List<Modify> deletions = new ArrayList<>();
    do {
      deletions.add(new Modify(target(false), List.of(), List.of(), List.of(), List.of()));
    } while (words.accept(","));
    return new ClientStatement.Truncate(deletions);
  }

  /** The cells by row, or nothing unless the query is a {@code VALUES} and no more. */
  private static List<List<List<Lexeme>>> plainValues(List<Lexeme> query) {
    List<List<List<Lexeme>>> rows = new ArrayList<>();
    for (int at = 0; at < query.size(); at += 2) {
      Lexeme row = Lexeme.at(query, at + 1);
      if (!query.get(at).is(at == 0 ? "values" : ",") || !row.is("(") || row.inside().isEmpty()) {
        return List.of();
      }
      rows.add(Lexeme.items(row.inside()));
      if (rows.get(rows.size() - 1).size() != rows.get(0).size()) {
        throw row.error("the rows of VALUES must all be of one length");
      }
    }
    return rows;
  }

  private Target target(boolean takesBareAlias) {
    words.accept("only");
    Lexeme table = words.dottedName();
    boolean hasAlias =
        words.accept("as")
            || (takesBareAlias
                && words.peek().isName()
                && !words.peek().is("set", "using", "where", RETURNING));
    String last = table.text().substring(table.text().lastIndexOf('.') + 1);
    return new Target(table, hasAlias ? words.name() : Lexeme.name(last));
  }

  private OnConflict conflict() {
    if (words.sees("on", "constraint")) {
      throw words.peek().unsupported("ON CONSTRAINT").withHint("name the key's columns");
    }
    List<Lexeme> key = words.names();
    if (words.accept("do", "nothing")) {
      return new OnConflict(key, List.of(), List.of());
    } else if (key.isEmpty()) {
      throw words.expected("the key's columns, or DO NOTHING");
    }
    words.expect("do", "update", "set");
    return new OnConflict(
        key, assignments(words.until("where", RETURNING)), words.clause("where", RETURNING));
  }

  private static List<Assignment> assignments(List<Lexeme> lexemes) {
    List<Assignment> assignments = new ArrayList<>();
    for (List<Lexeme> item : Lexeme.items(lexemes)) {
      LexemeCursor one = new LexemeCursor(item);
      if (!one.peek().is("(")) {
        Lexeme column = one.name();
        one.expect("=");
        assignments.add(new Assignment(column, one.until()));
        continue;
      }
      List<Lexeme> columns = one.names();
      one.expect("=");
      one.accept("row");
      Lexeme row = one.take();
      one.requireEnd();
      if (!row.is("(") || Lexeme.at(row.inside(), 0).is("select", "with")) {
        throw row.unsupported("setting several columns from a subquery");
      }
      List<List<Lexeme>> values = Lexeme.items(row.inside());
      if (values.size() != columns.size()) {
        throw row.error("there must be as many values as columns");
      }
      for (int at = 0; at < values.size(); at++) {
        assignments.add(new Assignment(columns.get(at), values.get(at)));
      }
    }
    return assignments;
  }

  private List<Lexeme> returning() {
    return words.clause(RETURNING);
  }
}
