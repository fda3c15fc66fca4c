package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Plan;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.Leeway;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The stages of each command that computes, in order. None of them commits. It keeps what it has
 * worked out about the synced program, so it is for one thread at a time.
 */
public final class WriteStages {
  private ProgramOutline synced = new ProgramOutline(Program.EMPTY);

  private Leeway leeway = Leeway.none();

  /** Says what the updates that are begun from now on may leave stalled. */
  public WriteStages allowing(Leeway given) {
    leeway = given;
    return this;
  }

  /** Whether a server should try again something that is stalled, or store the status. */
  public static boolean isCatchUpDue(Program program, Stalls stalls, Freshness freshness) {
    return StatusKeeping.isCatchUpDue(program, stalls, freshness);
  }

  /** Begins an update under the program as last synced. */
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  public Update begin(Catalog catalog, WriteOptions options) {
    if (synced.program() != catalog.requireSynced().program()) {
      synced = new ProgramOutline(catalog.program());
    }
    return new Update(catalog, synced, options).allowing(leeway);
  }

  /** Begins an update to the program of this text, with the rows that are already at hand. */
  public Update begin(Catalog catalog, ProgramText text, WriteOptions options) {
    Compilation compilation = new Compilation(catalog.program(), Map.of());
    Update update;
    catalog.refuseNewer();
    if (!catalog.isOutdated() && text.digest().equals(catalog.state().programDigest())) {
      update = begin(catalog, options);
      catalog.recordPulled(text.peers());
    } else {
      options.progress().accept("compiling");
      compilation = Compiler.compile(text, catalog);
      catalog.recordProgram(text.files(), compilation.program());
      catalog.recordTypeSettings(text.types());
      ProgramText inUse = text.keeping(compilation.program().governance().network().peers());
      catalog.recordPulled(inUse.peers());
      update = new Update(catalog, compilation.program(), inUse.digest(), options).allowing(leeway);
    }
    KeptSources kept = new KeptSources(update, options.drop());
    kept.refuseLosses();
    kept.carryOver();
    if (update.isProgramEdited()) {
      update.retirement().plan();
    }
    compilation.facts().forEach((node, rows) -> WrittenFacts.load(update, node, rows));
    return update;
  }

  /**
   * As {@link #begin(Catalog, WriteOptions)}, but an outdated catalog's text is compiled again.
   * Only a sync may give a view another meaning.
   */
  public Update beginOrRebuild(Catalog catalog, WriteOptions options) {
    if (!catalog.isOutdated()) {
      return begin(catalog, options);
    }
    catalog.refuseNewer();
    List<Problem> changes = Compiler.changedMeanings(catalog);
    if (!changes.isEmpty()) {
      String note = "a sync is due: edit the view or leave it, and then run `consort sync`";
      throw new ConsortException(
          changes.stream().map(it -> it.coded(Problem.Code.SYNC_DUE).withNote(note)).toList());
    }
    try {
      return begin(catalog, ProgramText.stored(catalog), options);
    } catch (ConsortException refused) {
      String note = "this is in the program as last synced; mend the file, and run `consort sync`";
      throw new ConsortException(
          refused.problems().stream().map(problem -> problem.withNote(note)).toList(), refused);
    }
  }

  /** Reads the sources, and brings all that follows from them up to date. */
  public static Update sync(Update update, SourceAccess access) {
    return pull(update, access, Map.of(), peer -> 0);
  }

  /** A sync that also takes in peers' new publications. */
  public static Update pull(
      Update update,
      SourceAccess access,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore) {
    Map<Relation, SourceFile> downloaded = ExternalSources.downloaded(update, access);
    if (!news.isEmpty()) {
      update.requireNewVersion();
    }
    List<PeerSources> pulled = PeerSources.load(update, news, numberBefore);
    access.tables().load(update);
    ExternalSources.load(update, access.folder(), downloaded);
    ProjectClock.move(update);
    update.retirement().moveTables();
    update.sources().store();
    pulled.forEach(PeerSources::check);
    Derivation.run(update);
    access.tables().consume();
    return update;
  }

  /** Takes in peers' publications, and reads none of this project's own sources. */
  public static Update takeIn(
      Update update,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore) {
    update.requireNewVersion();
    List<PeerSources> pulled = PeerSources.load(update, news, numberBefore);
    ProjectClock.keep(update);
    update.retirement().moveTables();
    update.sources().store();
    pulled.forEach(PeerSources::check);
    Derivation.run(update);
    return update;
  }

  /** What {@link #sync} would do. It reads the sources, and alters no stored table. */
  public static Plan plan(Update update, SourceAccess access) {
    Map<Relation, SourceFile> downloaded = ExternalSources.downloaded(update, access);
    access.tables().load(update);
    ExternalSources.load(update, access.folder(), downloaded);
    ProjectClock.move(update);
    Derivation.estimate(update);
    return update.plan(false);
  }

  /** Takes on a program that differs only in its decisions, and reads no source's files. */
  public static Update decide(Update update) {
    MovedSources.carryOver(update);
    ProjectClock.keep(update);
    update.retirement().moveTables();
    update.sources().store();
    MovedSources.recordCopies(update);
    Derivation.run(update);
    return update;
  }

  /**
   * Compiles and builds everything anew, so that the update's changes are the faults of the stored
   * rows, even those that a wrong lowering gave.
   */
  public static Update compare(Catalog catalog) {
    Program fresh = Compiler.compile(ProgramText.stored(catalog.requireSynced())).program();
    Update update =
        new Update(catalog, fresh, catalog.state().programDigest(), WriteOptions.DEFAULT);
    Derivation.compare(update);
    return update;
  }
}
