package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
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
  private final Retirement retirement;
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
    this.retirement = new Retirement(this);
    // Only the changes of relations are shown afterwards.
    catalog.transaction().discardChangesOf(node -> program.relation(node).isEmpty());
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
            .filter(node -> situation.isCreated(node) || retirement.renamed().containsValue(node))
            .toList(),
        retirement.relations(),
        retirement.renamed(),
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
      retirement.dropLastDiff();
      if (isProgramEdited()) {
        retirement.exposeReplacements();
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

  Retirement retirement() {
    return retirement;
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
}
