package dev.consort.project.catalog;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.engine.Transaction;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.provenance.StoreDerivations;
import dev.consort.project.Version;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.sources.UrlSecrets;
import dev.consort.sql.Views;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The catalog as one transaction found it, and the entries that it will commit. */
public final class Catalog {
  private static final String FILES_KEY = "program/files";
  static final String VIEWS_KEY = "program/views";
  private static final String TYPES_KEY = "program/types";
  private static final String PARTS = "parts/";
  static final String PROFILES_KEY = "profiles";
  private static final String PULLED = "pulled/";
  private static final String PUBLISHED_KEY = "published";

  /** How the stored rows stand to those that this release would build here. */
  enum Age {
    CURRENT,
    OLDER,
    OTHER_PLATFORM,
    NEWER
  }

  /** What derived a version's rows: a lowering number, and a platform if they depend on one. */
  public record Builder(String lowering, String platform) {}

  private record LoweredViews(String digest, Views views) {}

  private record Profiled(Map<String, Map<String, Profile>> byNode) {}

  private final Transaction transaction;
  private final Traits traits;
  private final RecentStates recent;
  private final State state;
  private final Program program;
  private final Age age;
  private final Map<String, String> pending = new TreeMap<>();
  private @Nullable List<ProgramFile> files;
  private @Nullable List<ProgramFile> editedFiles;
  private @Nullable Map<String, String> parts;
  private @Nullable Map<String, Pulled> pulled;
  private @Nullable Map<String, Pulled> editedPulled;
  private @Nullable HistoryLimits historyLimits;

  Catalog(
      Transaction transaction,
      Traits traits,
      RecentStates recent,
      State state,
      Program program,
      Age age) {
    this.transaction = transaction;
    this.traits = traits;
    this.recent = recent;
    this.state = state;
    this.program = program;
    this.age = age;
  }

  public Transaction transaction() {
    return transaction;
  }

  public Traits traits() {
    return traits;
  }

  public State state() {
    return state;
  }

  /** If the catalog {@link #isOutdated}, this has names, columns and feeds, but no definitions. */
  public Program program() {
    return program;
  }

  /** Whether another release or platform built the derived rows, so that none may be trusted. */
  public boolean isOutdated() {
    return age != Age.CURRENT;
  }

  /** For all work that needs definitions or derived rows. */
  public Catalog requireSynced() {
    return requireVersion().requireCurrent();
  }

  public Catalog requireCurrent() {
    refuseNewer();
    if (isOutdated() && editedFiles == null) {
      String builder = age == Age.OLDER ? "by an earlier Consort" : "on another platform";
      throw Problem.of(
              Problem.Category.DATABASE, "a sync is due: the derived rows were built " + builder)
          .coded(Problem.Code.SYNC_DUE)
          .withHelp("run `consort sync`, which builds them again and keeps every kept row")
          .exception();
    }
    return this;
  }

  /** For work that needs only names, columns and the rows of sources. */
  public Catalog requireVersion() {
    if (state.version() == 0) {
      throw Problem.of(Problem.Category.INPUT, "this project has never been synced")
          .coded(Problem.Code.NEVER_SYNCED)
          .withHelp("run `consort sync` first")
          .exception();
    }
    return this;
  }

  /** The program's text as last synced. */
  public List<ProgramFile> files() {
    if (files == null) {
      files =
          state.version() == 0
              ? List.of()
              : StoredJson.read(
                  transaction.entry(FILES_KEY),
                  json ->
                      json.get("files")
                          .list(file -> new ProgramFile(file.text("path"), file.text("text"))));
    }
    return files;
  }

  /** The text that the database will have after this transaction. */
  public List<ProgramFile> filesToCommit() {
    return editedFiles == null ? files() : editedFiles;
  }

  /** What decided the types of the program as last synced, besides its text. */
  public TypeSettings typeSettings() {
    return StoredForms.typeSettings(transaction.entry(TYPES_KEY));
  }

  public TypeSettings typeSettingsToCommit() {
    String edited = pending.get(TYPES_KEY);
    return edited == null ? typeSettings() : StoredForms.typeSettings(edited);
  }

  public void recordTypeSettings(TypeSettings settings) {
    pending.put(TYPES_KEY, StoredForms.text(settings));
  }

  /** Whether the program as last synced stores its derivations. */
  public boolean storesProvenance() {
    return isOutdated()
        ? StoredOutline.in(transaction).storesProvenance()
        : StoreDerivations.isIn(program);
  }

  /** The views as last lowered, if that was from files with this digest. */
  public Optional<Views> views(String digest) {
    return Optional.of(transaction.entry(VIEWS_KEY))
        .filter(json -> !json.isEmpty())
        .filter(json -> !isOutdated())
        .map(json -> CacheJson.read(json, LoweredViews.class))
        .filter(lowered -> lowered.digest().equals(digest))
        .map(LoweredViews::views);
  }

  public void recordViews(String digest, Views views) {
    pending.put(VIEWS_KEY, CacheJson.write(new LoweredViews(digest, views)));
  }

  public Optional<LoadedParts> parts(String node) {
    if (parts == null) {
      parts = transaction.entries(PARTS);
    }
    return Optional.ofNullable(parts.get(PARTS + node))
        .map(json -> StoredJson.read(json, LoadedParts::of));
  }

  /** The publications in use, by peer. */
  public Map<String, Pulled> pulled() {
    if (pulled == null) {
      pulled = new TreeMap<>();
      if (!program.governance().network().peers().isEmpty()) {
        for (String json : transaction.entries(PULLED).values()) {
          Pulled each = StoredJson.read(json, Pulled::of);
          pulled.put(each.peer(), each);
        }
      }
    }
    return pulled;
  }

  /** The publications that will be in use after this transaction. */
  public Map<String, Pulled> pulledToCommit() {
    return editedPulled == null ? pulled() : editedPulled;
  }

  public boolean changesPulled() {
    return editedPulled != null && !editedPulled.equals(pulled());
  }

  public void recordPulled(Map<String, Pulled> now) {
    editedPulled = now;
    pulled().keySet().stream()
        .filter(peer -> !now.containsKey(peer))
        .forEach(peer -> pending.put(PULLED + peer, ""));
    now.values().stream()
        .filter(each -> !each.equals(pulled().get(each.peer())))
        .forEach(each -> pending.put(PULLED + each.peer(), each.json()));
  }

  public Published published() {
    String json = transaction.entry(PUBLISHED_KEY);
    return json.isEmpty() ? Published.NOTHING : StoredJson.read(json, Published::of);
  }

  public void recordPublished(Published last) {
    pending.put(PUBLISHED_KEY, last.json());
  }

  public List<Version> log() {
    List<Version> all = state.isFormatOne() ? FormatOne.log(transaction) : LogRing.all(transaction);
    return all.stream().takeWhile(entry -> entry.number() <= state.version()).toList();
  }

  /** The log's last entry, without reading the others. */
  public Optional<Version> latest() {
    return state.mark() == 0
        ? log().stream().reduce((earlier, later) -> later)
        : logged(state.version());
  }

  /** A version's entry, if the log still has it. */
  public Optional<Version> logged(long version) {
    return Optional.of(LogRing.get(version, transaction))
        .filter(entry -> entry.number() == version);
  }

  public void recordParts(String node, LoadedParts loaded) {
    pending.put(PARTS + node, loaded.json());
  }

  /** Hands what is known of a source's parts to the source that it was renamed to. */
  public void moveParts(String old, String node) {
    Optional<LoadedParts> loaded = parts(old);
    if (loaded.isPresent()) {
      forgetParts(old);
      recordParts(node, loaded.get());
      Objects.requireNonNull(parts).put(PARTS + node, loaded.get().json());
    }
  }

  /** The columns that have been profiled. Only an edit of the program reads them. */
  public Map<String, Map<String, Profile>> profiles() {
    String json = transaction.entry(PROFILES_KEY);
    return json.isEmpty() ? Map.of() : CacheJson.read(json, Profiled.class).byNode();
  }

  public void recordProfiles(Map<String, Map<String, Profile>> profiles) {
    pending.put(PROFILES_KEY, CacheJson.write(new Profiled(profiles)));
  }

  public void forgetParts(String node) {
    pending.put(PARTS + node, "");
  }

  public void recordProgram(List<ProgramFile> text, Program lowered) {
    Program shown = UrlSecrets.hide(lowered);
    editedFiles = text.stream().map(UrlSecrets::hide).toList();
    List<?> written =
        editedFiles.stream()
            .map(file -> StoredJson.object("path", file.path(), "text", file.text()))
            .toList();
    pending.put(Catalogs.FORMAT_KEY, String.valueOf(Catalogs.FORMAT));
    pending.put(Catalogs.LOWERING_KEY, String.valueOf(LoweringNumber.CURRENT));
    pending.put(Catalogs.PLATFORM_KEY, Catalogs.platformOf(transaction, lowered.nodes().values()));
    pending.put(FILES_KEY, StoredJson.write(StoredJson.object("files", written)));
    pending.put(StoredOutline.KEY, StoredOutline.json(shown, StoreDerivations.isIn(lowered)));
    pending.put(Catalogs.PROGRAM_KEY, CacheJson.write(shown));
    if (isOutdated()) {
      pending.put(PROFILES_KEY, "");
      program.feeds().forEach(this::forgetReading);
    }
  }

  /**
   * A file may have been misread, and is read again. A table's one part is its capture's record.
   */
  private void forgetReading(String node, SourceFeed feed) {
    if (parts(node).isPresent()
        && !(feed instanceof SourceFeed.External from && from.kind() == SourceFeed.Kind.TABLE)) {
      forgetParts(node);
      Objects.requireNonNull(parts).remove(PARTS + node);
    }
  }

  /** To build its rows again would bring back whatever the newer release has mended. */
  public void refuseNewer() {
    if (age == Age.NEWER) {
      throw Catalogs.newer("a newer Consort has built this database's rows");
    }
  }

  public void recordVersion(State next, Version entry) {
    if (state.isFormatOne()) {
      FormatOne.migrateLog(transaction, pending);
    }
    LogRing.write(entry, pending);
    recent.add(StateEntries.write(state, next, pending), next);
  }

  public Builder builder() {
    return new Builder(
        transaction.entry(Catalogs.LOWERING_KEY), transaction.entry(Catalogs.PLATFORM_KEY));
  }

  public Builder builderToCommit() {
    Builder stored = builder();
    return new Builder(
        pending.getOrDefault(Catalogs.LOWERING_KEY, stored.lowering()),
        pending.getOrDefault(Catalogs.PLATFORM_KEY, stored.platform()));
  }

  /** Has the version that this transaction commits keep the way back. */
  public void keepHistory(HistoryLimits limits) {
    historyLimits = limits;
  }

  /** None in a transaction that only rehearses or reads. */
  public Optional<HistoryLimits> historyLimits() {
    return Optional.ofNullable(historyLimits);
  }

  /** Removes the entries that may hold values of rows which are gone. */
  public void forgetEarlierValues() {
    LogRing.forgetDecisions(transaction, pending);
    pending.put(PROFILES_KEY, "");
  }

  /** The catalog of a version that is derived in this transaction, and is never committed. */
  public Catalog passing(State derived, Program itsProgram) {
    transaction.store(pending);
    return new Catalog(transaction, traits, new RecentStates(), derived, itsProgram, age);
  }

  /** Changes what is stalled, within the same version. */
  public void recordStalls(Stalls stalls) {
    State next = state.withStalls(stalls);
    recent.add(StateEntries.write(state, next, pending), next);
  }

  /** Sets an entry whose key is its caller's own. The empty text removes it. */
  public void recordEntry(String key, String value) {
    pending.put(key, value);
  }

  /** Commits if anything was recorded. Otherwise what the transaction did is left to be undone. */
  public void commit() {
    if (!pending.isEmpty()) {
      transaction.store(pending);
      transaction.commit();
    }
  }
}
