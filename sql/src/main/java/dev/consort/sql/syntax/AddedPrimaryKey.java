package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.sql.tree.Identifier;
import java.util.List;
import java.util.Optional;

/** {@code ALTER TABLE … ADD PRIMARY KEY}, which gives a key to a relation declared elsewhere. */
public record AddedPrimaryKey(Identifier target, List<Identifier> columns, Place place)
    implements SqlStatement {

  /** The unique index that it comes with. */
  public IndexDefinition index() {
    List<IndexDefinition.IndexedColumn> indexed =
        columns.stream()
            .map(name -> new IndexDefinition.IndexedColumn(name, false, false))
            .toList();
    return new IndexDefinition(Optional.empty(), target, indexed, true, place);
  }

  /** Reads what follows {@code ALTER TABLE}. */
  static AddedPrimaryKey read(Cursor cursor) {
    cursor.accept("only");
    Identifier target = cursor.name("table", 2);
    boolean adds = cursor.accept("add");
    if (adds && cursor.accept("constraint")) {
      cursor.name("constraint", 1);
    }
    Token word = cursor.nearest();
    if (!adds || !cursor.accept("primary", "key")) {
      throw Problem.of(Problem.Category.UNSUPPORTED, "ALTER TABLE can only add a primary key")
          .at(word.place())
          .withHelp(
              "edit the table's definition instead; to leave a file out of the program,"
                  + " list it under `exclude` in consort.toml")
          .exception();
    } else if (!cursor.peek().is("(")) {
      throw cursor.nearest().error("expected the key's columns in brackets");
    }
    List<Identifier> columns = cursor.take().names();
    cursor.requireEnd();
    return new AddedPrimaryKey(target, columns, word.place());
  }
}
