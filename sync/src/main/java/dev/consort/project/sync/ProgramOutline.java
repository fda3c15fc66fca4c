package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Matching;
import dev.consort.planner.Strata;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.sources.TableSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A program, with all that writes look up in it and the steps that they repeat. It lasts as long as
 * the program does, and is for one thread at a time.
 */
final class ProgramOutline {
  private final Program program;
  private final Strata strata;
  private final Set<String> asserted = new HashSet<>();
  private final Map<String, List<DeclaredIndex>> indexes;
  private final Set<String> ties = new HashSet<>();
  private final Map<String, KeptTable> keptTables = new HashMap<>();
  private final Map<Shape, Step.Apply> applications = new HashMap<>();
  private final Map<String, List<Step>> drops = new HashMap<>();
  private final Map<String, NumberedSteps> numberedSteps = new HashMap<>();
  private @Nullable RelationParts parts;
  private @Nullable SourceGroups sourceGroups;
  private @Nullable Map<String, String> sourceKeys;
  private @Nullable Map<String, List<TableSource>> tables;

  /** A kept source, and the node that takes in its rows. */
  record KeptTable(Relation relation, Node node) {}

  private record Shape(String node, List<Boolean> nullable) {}

  ProgramOutline(Program program) {
    this.program = program;
    this.strata = new Strata(program.strata());
    this.indexes = program.indexes().stream().collect(Collectors.groupingBy(DeclaredIndex::node));
    program.assertions().forEach(assertion -> asserted.add(assertion.node()));
    ties.addAll(program.governance().ownOpenConflicts());
  }

  Program program() {
    return program;
  }

  List<DeclaredIndex> indexesOf(String node) {
    return indexes.getOrDefault(node, List.of());
  }

  Strata strata() {
    return strata;
  }

  Node node(String name) {
    return Objects.requireNonNull(strata.node(name), name);
  }

  RelationParts parts() {
    if (parts == null) {
      parts = new RelationParts(program, strata);
    }
    return parts;
  }

  /** The key under which history keeps each source node's changes. */
  Map<String, String> sourceKeys() {
    if (sourceKeys == null) {
      Map<String, String> keys = new HashMap<>();
      ProgramContext.sources(program).forEach((key, node) -> keys.put(node, key));
      sourceKeys = keys;
    }
    return sourceKeys;
  }

  Map<String, List<TableSource>> tablesByDatabase() {
    if (tables == null) {
      tables = TableSource.byDatabase(program);
    }
    return tables;
  }

  SourceGroups sourceGroups() {
    if (sourceGroups == null) {
      sourceGroups = new SourceGroups(program);
    }
    return sourceGroups;
  }

  boolean isAssertedEmpty(String node) {
    return asserted.contains(node);
  }

  /** The nodes that list this project's open conflicts. */
  Set<String> ties() {
    return ties;
  }

  /** The kept source of this name, or an error. */
  KeptTable keptTable(String name, Place place) {
    KeptTable table = keptTables.get(Relation.nodeOf(name));
    if (table == null) {
      Relation source = Names.keptSource(program, name, place);
      table = new KeptTable(source, node(program.sourceNode(source)));
      keptTables.put(source.node(), table);
    }
    return table;
  }

  /** The step that adds a source's change to its rows. */
  Step.Apply applying(Node source, List<Boolean> nullable) {
    return applications.computeIfAbsent(
        new Shape(source.name(), nullable),
        unused ->
            new Step.Apply(
                Table.rows(source.name()),
                Table.change(source.name()),
                source.types(),
                new Matching(source.types(), nullable).between(0, 1)));
  }

  NumberedSteps numberedSteps(Node source) {
    return numberedSteps.computeIfAbsent(source.name(), unused -> new NumberedSteps(source));
  }

  List<Step> droppingChange(String node) {
    return drops.computeIfAbsent(node, name -> List.of(new Step.Drop(Table.change(name))));
  }
}
