package dev.consort.wire.catalogs;

import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.sync.Compiler;
import dev.consort.sql.syntax.SqlFileReader;
import dev.consort.sql.syntax.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The keys and {@code NOT NULL}s of the program's tables. The lowered program does not name them.
 */
public final class DeclaredKeys {
  private final Program program;
  private final Map<String, TableDefinition> tables = new HashMap<>();

  /** It reads all of the program's SQL, so keep what it gives. */
  public DeclaredKeys(Catalog catalog) {
    program = catalog.program();
    for (ProgramFile file : Compiler.sqlFiles(catalog.files())) {
      for (var statement : SqlFileReader.read(file, new ArrayList<>())) {
        if (statement instanceof TableDefinition table) {
          tables.put(Relation.nodeOf(table.target().last()), table);
        }
      }
    }
  }

  /** The columns of each key of a relation, be it a table's, a unique index or one of rules. */
  public List<List<Integer>> of(Relation relation) {
    Stream<List<Integer>> ofRules =
        program.governance().keys().stream()
            .filter(key -> key.relation().equalsIgnoreCase(relation.node()))
            .map(Governance.Key::columns);
    Stream<List<Integer>> ofIndexes =
        program.indexes().stream()
            .filter(index -> index.isUnique() && index.node().equals(relation.node()))
            .map(DeclaredIndex::columns);
    return Stream.concat(
            Stream.concat(ofRules, ofIndexes),
            table(relation)
                .flatMap(table -> table.keys().stream())
                .map(key -> positions(key, relation)))
        .toList();
  }

  boolean isNotNull(Relation relation, int column) {
    return table(relation)
        .anyMatch(
            table ->
                table.columns().get(column).notNull().isPresent()
                    || table.keys().stream()
                        .anyMatch(
                            key -> key.isPrimary() && positions(key, relation).contains(column)));
  }

  private Stream<TableDefinition> table(Relation relation) {
    return Stream.ofNullable(tables.get(relation.node()));
  }

  private static List<Integer> positions(TableDefinition.WrittenKey key, Relation relation) {
    List<String> names =
        relation.columns().stream().map(column -> Relation.nodeOf(column.name())).toList();
    return key.columns().stream().map(name -> names.indexOf(Relation.nodeOf(name.last()))).toList();
  }
}
