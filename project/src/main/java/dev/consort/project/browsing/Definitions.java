package dev.consort.project.browsing;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.project.RecordedDecision;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.curation.RecordedDecisions;
import dev.consort.project.sync.Compiler;
import dev.consort.rules.WrittenRules;
import dev.consort.sql.syntax.SqlFileReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The statements of the program as last synced, peers' included, by the relation they are about.
 */
public final class Definitions {
  private final Map<String, List<WrittenStatement>> byNode = new HashMap<>();
  private final Map<Place, RecordedDecision> decisions = new HashMap<>();

  /** Users get one from {@link dev.consort.project.Snapshot#definitions}. It outlives that. */
  public Definitions(Catalog catalog) {
    List<ProgramFile> files = catalog.files();
    List<ProgramFile> ruleFiles = Compiler.ruleFiles(files);
    for (ProgramFile file : files) {
      add(ruleFiles.contains(file) ? WrittenRules.in(file, "") : SqlFileReader.asWritten(file));
    }
    RecordedDecisions.in(files, catalog.program())
        .forEach(decision -> decisions.put(start(decision.place()), decision));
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

  /** What a statement decides, if it is one of this project's acceptances or rejections. */
  public Optional<RecordedDecision> decisionOf(WrittenStatement statement) {
    return Optional.ofNullable(decisions.get(start(statement.place())));
  }

  private static Place start(Place place) {
    return new Place(place.file(), place.line(), place.column(), 0);
  }

  private void add(List<WrittenStatement> statements) {
    statements.forEach(
        each -> byNode.computeIfAbsent(each.node(), unused -> new ArrayList<>()).add(each));
  }
}
