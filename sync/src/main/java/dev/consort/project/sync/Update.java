package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import dev.consort.planner.Situation;
import dev.consort.planner.Strata;
import dev.consort.planner.equivalence.Renaming;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Revision;
import dev.consort.project.SparseReports;
import dev.consort.project.Version;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.definitions.DefinitionEdits;
import dev.consort.project.status.Leeway;
import dev.consort.project.status.StatusView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A write in progress: the program that it moves to, and what has happened to each node so far. */
public final class Update {
  private record Second(long number, String text) {}

  /** Spelling a time takes as long as a tenth of a small write. */
  private static volatile Second latestSecond = new Second(0, "");

  private final Catalog catalog;
  private final ProgramOutline outline;
  private final String programDigest;
  private final WriteOptions options;
  private final boolean isProgramEdited;
  private final Renaming renaming;
  private final Situation situation;
  private final NodeOutcomes outcomes;
  private final Retirement retirement;
  private final SourceChanges sources = new SourceChanges(this);
  private final Recording recording = new Recording(this);
  private @Nullable Leeway leeway;
  private @Nullable StalledStrata stalled;
  private @Nullable SourceReadings readings;
  private boolean needsVersion;
  private @Nullable State state;
  private @Nullable SparseReports reports;

  /** Under the program as last synced. */
  Update(Catalog catalog, ProgramOutline synced, WriteOptions options) {
    this(catalog, synced, catalog.state().programDigest(), options, false);
  }

  /** To a program that has just been compiled. */
  Update(Catalog catalog, Program edited, String programDigest, WriteOptions options) {
    this(
        catalog,
        new ProgramOutline(edited),
        programDigest,
        options,
        catalog.isOutdated() || !programDigest.equals(catalog.state().programDigest()));
  }

  private Update(
      Catalog catalog,
      ProgramOutline outline,
      String programDigest,
      WriteOptions options,
      boolean isProgramEdited) {
    this.catalog = catalog;
    this.outline = outline;
    this.programDigest = programDigest;
    this.options = options;
    this.isProgramEdited = isProgramEdited;
    this.renaming =
        isProgramEdited && !catalog.isOutdated()
            ? Renaming.between(catalog.program(), outline.program())
            : Renaming.NONE;
    this.situation =
        new Situation(
            isProgramEdited
                ? new Strata(renaming.of(catalog.program().strata()))
                : outline.strata(),
            renaming.ofKeys(catalog.state().statistics()),
            renaming.ofKeys(catalog.state().paces()));
    this.outcomes = new NodeOutcomes(catalog.program(), outline, situation, renaming);
    this.retirement = new Retirement(this);
    // Only the changes of relations are shown afterwards.
    catalog.transaction().discardChangesOf(node -> outline.program().relation(node).isEmpty());
  }

  public Program program() {
    return outline.program();
  }

  public boolean changesRows() {
    for (String node : situation.touched()) {
      if (situation.hasChange(node)) {
        return true;
      }
    }
    return false;
  }

  /** The same, but for the hidden rows that may depend on the order in which changes came. */
  public boolean changesSettledRows() {
    Set<String> unsettled = new HashSet<>();
    for (Stratum stratum : program().strata()) {
      if (stratum.nodes().stream()
              .anyMatch(node -> node instanceof Node.Distinct set && set.keepsBeaten())
          || !Collections.disjoint(stratum.reads(), unsettled)) {
        stratum.nodes().stream().filter(Node::isHidden).map(Node::name).forEach(unsettled::add);
      }
    }
    return situation.touched().stream()
        .anyMatch(node -> situation.hasChange(node) && !unsettled.contains(node));
  }

  public boolean isNewVersion() {
    return isProgramEdited || needsVersion || changesRows();
  }

  /** The state that it leads to. Ask for this, and for the reports, only after the last stage. */
  public State state() {
    if (state == null) {
      state = new NextState(this).build(programDigest);
    }
    return state;
  }

  public Report report(long elapsedMillis) {
    return new Report(state().version(), elapsedMillis, reports(), state().openConflicts());
  }

  /** What was done, and why. Ask before the transaction ends. */
  public Plan plan() {
    return plan(true);
  }

  Plan plan(boolean wasRun) {
    List<DefinitionEdit> edits =
        isProgramEdited && catalog.state().version() > 0
            ? DefinitionEdits.between(catalog.files(), catalog.filesToCommit())
            : List.of();
    Set<String> rewritten = edits.stream().map(DefinitionEdit::name).collect(Collectors.toSet());
    return new Plan(state().version(), outcomes.entries(wasRun, rewritten), planDigest(), edits);
  }

  /** As {@link Plan#digest}. Ask once the sources have been read. */
  public String planDigest() {
    return PlanDigest.of(this, programDigest);
  }

  public void commit(String command) {
    options.progress().accept("committing");
    if (!isProgramEdited) {
      IndexUpkeep.ofTouched(this);
    }
    if (isNewVersion()) {
      retirement.dropLastDiff();
      if (isProgramEdited) {
        exposeReplacements();
      }
      Second now = now();
      recording.commit(now.number());
      catalog.recordVersion(
          state(), logEntry(now, command, changedRelations(), recording.revision()));
    }
    StatusKeeping.commit(this);
  }

  /** Commits a version whose tables are all new, though their rows are those of the last. */
  void commitWithoutDiff(String command, Catalog original) {
    options.progress().accept("committing");
    exposeReplacements();
    Second now = now();
    recording.commitCopy(original, now.number());
    catalog.recordVersion(state().withoutDiff(), logEntry(now, command, List.of(), Revision.NONE));
    StatusKeeping.commit(this);
  }

  /** Makes a version even if no row changes, as a peer's new publication does. */
  public void requireNewVersion() {
    needsVersion = true;
  }

  /** Says what it may leave stalled, before any stage. Without this it may leave nothing. */
  Update allowing(Leeway given) {
    leeway = given;
    given.beginAttempt(
        catalog.state(), (later, cause) -> StatusKeeping.holdBack(this, later, cause));
    return this;
  }

  Leeway leeway() {
    if (leeway == null) {
      leeway = Leeway.none();
    }
    return leeway;
  }

  StalledStrata stalled() {
    if (stalled == null) {
      stalled = new StalledStrata(this);
    }
    return stalled;
  }

  SourceReadings readings() {
    if (readings == null) {
      readings = new SourceReadings(this);
    }
    return readings;
  }

  void run(List<Step> steps) {
    if (!steps.isEmpty()) {
      transaction().run(steps);
    }
  }

  void compute(Table target, Query query) {
    run(List.of(new Step.Compute(target, query)));
  }

  Node node(String name) {
    return outline.node(name);
  }

  ProgramOutline outline() {
    return outline;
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

  Recording recording() {
    return recording;
  }

  SourceChanges sources() {
    return sources;
  }

  Situation situation() {
    return situation;
  }

  NodeOutcomes outcomes() {
    return outcomes;
  }

  WriteOptions options() {
    return options;
  }

  String programDigest() {
    return programDigest;
  }

  boolean isProgramEdited() {
    return isProgramEdited;
  }

  /** The relations whose rows it changes, those that it removes first. */
  List<RelationReport> changedRelations() {
    List<RelationReport> changed =
        new ArrayList<>(isProgramEdited ? outcomes.removed() : List.of());
    changed.addAll(reports().touched());
    changed.removeIf(relation -> relation.inserted() + relation.deleted() == 0);
    return changed;
  }

  private Version logEntry(
      Second now, String command, List<RelationReport> changed, Revision revision) {
    return new Version(
        state().version(),
        now.text(),
        command,
        changed,
        outcomes.timing(),
        options.author(),
        revision);
  }

  private void exposeReplacements() {
    StatusView.makeWay(transaction(), catalog.program(), program());
    retirement.exposeReplacements();
    StatusView.expose(transaction(), program());
    IndexUpkeep.ofAll(this);
  }

  private SparseReports reports() {
    if (reports == null) {
      reports = outcomes.reports(state().statistics());
    }
    return reports;
  }

  private static Second now() {
    long number = System.currentTimeMillis() / 1000;
    Second second = latestSecond;
    if (second.number() != number) {
      second = new Second(number, Instant.ofEpochSecond(number).toString());
      latestSecond = second;
    }
    return second;
  }
}
