package dev.consort.sql;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.syntax.AddedPrimaryKey;
import dev.consort.sql.syntax.SqlStatement;
import dev.consort.sql.syntax.TableDefinition;
import dev.consort.sql.tree.Identifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The primary keys of a project's relations: those that its SQL declares, or else their tables'.
 */
final class PrimaryKeys {
  private final Map<String, List<String>> columns;
  private final Map<String, AddedPrimaryKey> declared = new HashMap<>();

  /** By node, the keys of the tables that sources take their columns from. */
  PrimaryKeys(Map<String, List<String>> ofTables) {
    columns = new HashMap<>(ofTables);
  }

  /** Takes in any key that a statement declares. */
  void add(SqlStatement statement, SqlNames names, List<Problem> problems) {
    if (statement instanceof TableDefinition table) {
      table.keys().stream()
          .filter(TableDefinition.WrittenKey::isPrimary)
          .limit(1)
          .map(key -> new AddedPrimaryKey(table.target(), key.columns(), key.place()))
          .forEach(key -> add(key, names, problems));
    } else if (statement instanceof AddedPrimaryKey key) {
      String name = key.target().toString();
      String node = names.node(name).orElse(Relation.nodeOf(name));
      AddedPrimaryKey earlier = declared.putIfAbsent(node, key);
      if (earlier == null) {
        columns.put(node, key.columns().stream().map(Identifier::last).toList());
      } else {
        problems.add(
            Problem.of(Problem.Category.NAME, "a table has only one primary key")
                .at(key.place())
                .withNote("it has one here", earlier.place()));
      }
    }
  }

  List<String> of(Relation relation) {
    return columns.getOrDefault(relation.node(), List.of());
  }
}
