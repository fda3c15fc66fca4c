package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.sql.grammar.PostgresQueryParser;
import dev.consort.sql.syntax.TableDefinition.WrittenColumn;
import dev.consort.sql.syntax.TableDefinition.WrittenKey;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.WrittenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what follows {@code CREATE TABLE}. What would not be enforced is refused by name. */
final class TableReader {
  private static final String[] AFTER_TYPE =
      ", constraint not null primary unique default check references generated collate storage compression"
          .split(" ", -1);

  private final List<WrittenColumn> columns = new ArrayList<>();
  private final List<WrittenKey> keys = new ArrayList<>();
  private final Cursor list;

  private TableReader(Token brackets) {
    this.list = new Cursor(brackets.inside());
  }

  static TableDefinition read(Cursor cursor) {
    Token start = cursor.nearest();
    cursor.accept("if", "not", "exists");
    Identifier name = cursor.name("table", 2);
    if (name.last().contains("#") || name.last().contains(".")) {
      throw Problem.of(Problem.Category.SYNTAX, "a table's name cannot hold `#` or `.`")
          .at(name.place())
          .exception();
    }
    if (cursor.peek().is("as", "partition", "of")) {
      throw cursor.peek().unsupported("CREATE TABLE … " + cursor.peek().upperCase());
    }
    if (!cursor.peek().is("(") || cursor.peek().inside().isEmpty()) {
      throw cursor.nearest().error("expected the table's columns in brackets");
    }
    var reader = new TableReader(cursor.take());
    do {
      reader.readEntry();
    } while (reader.list.accept(","));
    if (cursor.peek().is("partition", "inherits", "with", "using", "tablespace", "on")) {
      throw cursor.peek().unsupported(cursor.peek().upperCase() + " on a table");
    }
    cursor.requireEnd();
    if (reader.columns.isEmpty()) {
      throw start.error("a table needs a column");
    }
    return new TableDefinition(name, reader.columns, reader.keys);
  }

  private void readEntry() {
    if (!list.peek().is("constraint", "primary", "unique", "check", "foreign", "like")) {
      readColumn();
      return;
    }
    skipConstraintName();
    Token word = list.nearest();
    boolean isPrimary = list.accept("primary", "key");
    if (!isPrimary && !list.accept("unique")) {
      throw refused(word);
    }
    if (!list.peek().is("(")) {
      throw list.peek().is("nulls")
          ? refused(list.peek())
          : list.nearest().error("expected the key's columns in brackets");
    }
    keys.add(new WrittenKey(list.take().names(), isPrimary, word.place()));
    if (hasMoreOfEntry()) {
      throw refused(list.peek());
    }
  }

  private void readColumn() {
    Identifier name = list.name("column", 1);
    List<Token> typeWords = list.takeUntil(AFTER_TYPE);
    if (typeWords.isEmpty()) {
      throw list.nearest().error("expected the type of `" + name + "`");
    }
    WrittenType type =
        TypeBuilder.type(Parsing.parse(typeWords, PostgresQueryParser::wholeType).type());
    Optional<Place> notNull = Optional.empty();
    while (hasMoreOfEntry()) {
      skipConstraintName();
      Token word = list.nearest();
      if (list.accept("not", "null")) {
        notNull = Optional.of(word.place());
      } else if (list.accept("primary", "key") || list.accept("unique")) {
        keys.add(new WrittenKey(List.of(name), word.is("primary"), word.place()));
      } else if (!list.accept("null")) {
        throw refused(word);
      }
    }
    columns.add(new WrittenColumn(name, type, notNull));
  }

  private void skipConstraintName() {
    if (list.accept("constraint")) {
      list.name("constraint", 1);
    }
  }

  private boolean hasMoreOfEntry() {
    return list.hasMore() && !list.peek().is(",");
  }

  private static ConsortException refused(Token word) {
    String help =
        word.is("check", "references", "foreign")
            ? "write a view of the rows that break it, and `assert empty` that view in a .dl file"
            : "a table takes columns, NOT NULL, PRIMARY KEY and UNIQUE";
    return word.unsupported(word.upperCase() + " in CREATE TABLE")
        .problems()
        .get(0)
        .withHelp(help)
        .exception();
  }
}
