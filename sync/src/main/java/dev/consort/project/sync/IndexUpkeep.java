package dev.consort.project.sync;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import java.util.HashSet;
import java.util.Set;

/** Tells the engine which indexes a relation has, whenever they or its table may have changed. */
final class IndexUpkeep {
  private IndexUpkeep() {}

  /** After an edit, or for tables that are all new. */
  static void ofAll(Update update) {
    Set<String> indexed = new HashSet<>();
    update.catalog().program().indexes().forEach(index -> indexed.add(index.node()));
    update.program().indexes().forEach(index -> indexed.add(index.node()));
    for (Relation relation : update.program().relations()) {
      // An outdated catalog does not say which indexes there were.
      if (indexed.contains(relation.node()) || update.catalog().isOutdated()) {
        update.transaction().index(relation, update.outline().indexesOf(relation.node()));
      }
    }
  }

  static void ofTouched(Update update) {
    Program program = update.program();
    if (program.indexes().isEmpty()) {
      return;
    }
    for (String node : update.situation().touched()) {
      var indexes = update.outline().indexesOf(node);
      if (!indexes.isEmpty()) {
        update.transaction().index(program.relation(node).orElseThrow(), indexes);
      }
    }
  }
}
