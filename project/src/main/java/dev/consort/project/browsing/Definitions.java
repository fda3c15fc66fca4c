package dev.consort.project.browsing;

import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.sync.Compiler;
import dev.consort.rules.WrittenRules;
import dev.consort.sql.syntax.SqlFileReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The statements of the program as last synced, peers' included, by the relation they are about.
 */
public final class Definitions {
  private final Map<String, List<WrittenStatement>> byNode = new HashMap<>();

  /** Users get one from {@link dev.consort.project.Snapshot#definitions}. It outlives that. */
  public Definitions(Catalog catalog) {
    List<ProgramFile> files = catalog.files();
    List<ProgramFile> ruleFiles = Compiler.ruleFiles(files);
    for (ProgramFile file : files) {
      add(ruleFiles.contains(file) ? WrittenRules.in(file, "") : SqlFileReader.asWritten(file));
    }
    for (Pulled pulled : catalog.pulled().values()) {
      add(WrittenRules.in(pulled.file(), pulled.peer()));
    }
  }

  /** In order of kind, and then as they were written. */
  public List<WrittenStatement> of(Relation relation) {
    return byNode.getOrDefault(relation.node(), List.of()).stream()
        .sorted(Comparator.comparing(WrittenStatement::kind))
        .toList();
  }

  private void add(List<WrittenStatement> statements) {
    statements.forEach(
        each -> byNode.computeIfAbsent(each.node(), unused -> new ArrayList<>()).add(each));
  }
}
