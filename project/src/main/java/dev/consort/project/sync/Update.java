package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.Rebuild;
import dev.consort.planner.Situation;
import dev.consort.planner.equivalence.Renaming;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import dev.consort.project.Version;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stamp;
import dev.consort.project.catalog.State;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A write in progress: the program that it moves to, and what has happened to each node so far. */
public final class Update {
  /** Whether stored rows are brought up to date, or only the sources' changes are found. */
  public enum Mode {
    RUN,
    ESTIMATE
  }

  private final Catalog catalog;
  private final Program program;
  private final Map<String, Node> nodes;
  private final String programDigest;
  private final WriteOptions options;
  private final Mode mode;
  private final Renaming renaming;
  private final Situation situation;
  private final Outcomes outcomes;
  private final List<Relation> retired = new ArrayList<>();
  private final Map<String, String> renamed = new TreeMap<>();
  private final List<Step> clearing = new ArrayList<>();
  private final long stamp = ThreadLocalRandom.current().nextLong();

  Update(Catalog catalog, Program program, String programDigest, WriteOptions options, Mode mode) {
    this.catalog = catalog;
    this.program = program;
    this.nodes = program.nodes();
    this.programDigest = programDigest;
    this.options = options;
    this.mode = mode;
    this.renaming =
        isProgramEdited() ? Renaming.between(catalog.program(), program) : Renaming.NONE;
    this.situation =
        new Situation(
            renaming.of(catalog.program().strata()),
            renaming.ofKeys(catalog.state().statistics()),
            renaming.ofKeys(catalog.state().paces()));
    this.outcomes = new Outcomes(catalog.program(), program, situation, renaming);
  }

  public Program program() {
    return program;
  }

  public boolean changesRows() {
    return nodes.keySet().stream().anyMatch(situation::hasChange);
  }

  public boolean isNewVersion() {
    return isProgramEdited() || changesRows();
  }

  public State state() {
    return new State(
        catalog.state().version() + (isNewVersion() ? 1 : 0),
        programDigest,
        situation.allStatistics(),
        nodes.keySet().stream().filter(situation::hasChange).toList(),
        nodes.keySet().stream()
            .filter(node -> situation.isCreated(node) || renamed.containsValue(node))
            .toList(),
        retired,
        renamed,
        situation.allPaces(),
        Stamp.next(
            catalog.state().stamps(),
            program.relations(),
            situation::hasChange,
            node -> situation.isCreated(node) || renaming.names().containsValue(node),
            stamp));
  }

  public List<RelationReport> relations() {
    return outcomes.reports();
  }

  /** The keys whose best rows tie. Those of a peer's relation are for that peer to settle. */
  public long openConflicts() {
    return program.governance().keys().stream()
        .filter(key -> Relation.peerOf(key.relation()).isEmpty())
        .mapToLong(key -> situation.rows(key.open()))
        .sum();
  }

  public Plan plan() {
    return new Plan(state().version(), outcomes.entries(mode == Mode.RUN));
  }

  public void commit(String command) {
    options.progress().accept("committing");
    if (isNewVersion()) {
      State next = state();
      dropLastDiff(next);
      if (isProgramEdited()) {
        program.relations().stream()
            .filter(relation -> !looksTheSame(relation, catalog.program()))
            .forEach(transaction()::expose);
      }
      List<RelationReport> changed =
          Stream.concat(outcomes.removed().stream(), relations().stream())
              .filter(relation -> relation.inserted() + relation.deleted() > 0)
              .toList();
      String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
      catalog.recordVersion(
          next, new Version(next.version(), time, command, changed, outcomes.timing()));
    }
    catalog.commit();
  }

  /**
   * Gives stored nodes their new names, and sets aside those that are gone or have other types. A
   * rewriting may still read them, and a relation's rows are kept for the diff.
   */
  void retireReplaced() {
    if (!isProgramEdited()) {
      return;
    }
    Program before = catalog.program();
    if (mode == Mode.RUN) {
      before.relations().stream()
          .filter(relation -> !looksTheSame(relation, program))
          .forEach(transaction()::conceal);
    }
    rename();
    for (Node old :
        situation.storedStrata().stream()
            .<Node>flatMap(stratum -> stratum.nodes().stream())
            .toList()) {
      Node now = nodes.get(old.name());
      if (now == null || !situation.keepsShape(now)) {
        retire(old.name(), before.relation(old.name()));
      }
      if (now == null) {
        situation.recordRemoval(old.name());
      }
      if (old instanceof Node.Source
          && !(program.feeds().get(old.name()) instanceof Feed.External
              || program.feeds().get(old.name()) instanceof Feed.Written)) {
        catalog.forgetParts(old.name());
      }
    }
  }

  private void rename() {
    alter(renaming.steps());
    renaming
        .names()
        .forEach(
            (old, now) -> {
              if (catalog.program().feeds().containsKey(old)) {
                catalog.moveParts(old, now);
              }
              catalog
                  .program()
                  .relation(old)
                  .ifPresent(
                      relation -> {
                        retired.add(relation);
                        renamed.put(old, now);
                      });
            });
  }

  /** Drops the hidden nodes that were set aside, once nothing is left to compute from them. */
  void clearRetired() {
    alter(clearing);
  }

  /** Where a node's stored rows are. An estimate renames no table. */
  Table storedRows(String node) {
    return Table.rows(mode == Mode.ESTIMATE ? renaming.oldName(node) : node);
  }

  /** Runs steps that change stored rows, unless this is only an estimate. */
  void alter(List<Step> steps) {
    if (mode == Mode.RUN) {
      transaction().run(steps);
    }
  }

  void compute(Table target, Query query) {
    transaction().run(List.of(new Step.Compute(target, query)));
  }

  /** Makes the rows in a source's fresh table its own. */
  void installFresh(Node source, List<Boolean> nullable, String reason) {
    if (situation.keepsShape(source)) {
      compute(Table.change(source.name()), Query.net(source.types(), Rebuild.difference(source)));
      recordLoad(source, transaction().measure(Table.change(source.name())), nullable, reason);
    } else {
      situation.recordCreation(
          source.name(), transaction().count(Table.fresh(source.name())), nullable);
      outcomes.record(source.name(), Outcome.loaded(reason));
    }
    alter(List.of(Rebuild.install(source)));
  }

  void recordLoad(Node source, Delta delta, List<Boolean> nullable, String reason) {
    if (!delta.isEmpty()) {
      situation.recordChange(source.name(), delta, nullable);
      outcomes.record(source.name(), Outcome.loaded(reason));
    }
  }

  Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  Catalog catalog() {
    return catalog;
  }

  Transaction transaction() {
    return catalog.transaction();
  }

  Renaming renaming() {
    return renaming;
  }

  Situation situation() {
    return situation;
  }

  Outcomes outcomes() {
    return outcomes;
  }

  WriteOptions options() {
    return options;
  }

  Mode mode() {
    return mode;
  }

  boolean isProgramEdited() {
    return !programDigest.equals(catalog.state().programDigest());
  }

  private void retire(String node, Optional<Relation> relation) {
    relation.ifPresentOrElse(retired::add, () -> clearing.add(new Step.Drop(Table.retired(node))));
    alter(
        List.of(
            new Step.Replace(Table.retired(node), Table.rows(node)),
            new Step.Drop(Table.change(node))));
  }

  private void dropLastDiff(State next) {
    State last = catalog.state();
    Set<String> retiredAgain =
        next.retired().stream().map(Relation::node).collect(Collectors.toSet());
    Stream<Table> changes =
        last.changed().stream().filter(node -> !situation.hasChange(node)).map(Table::change);
    Stream<Table> rows =
        last.retired().stream()
            .map(Relation::node)
            .filter(node -> !retiredAgain.contains(node))
            .map(Table::retired);
    alter(Stream.concat(changes, rows).<Step>map(Step.Drop::new).toList());
  }

  private static boolean looksTheSame(Relation relation, Program other) {
    return other
        .relation(relation.name())
        .filter(
            twin ->
                twin.name().equals(relation.name())
                    && twin.columns().equals(relation.columns())
                    && twin.storedTypes().equals(relation.storedTypes()))
        .isPresent();
  }
}
