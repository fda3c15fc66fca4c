package dev.consort.project.checkouts;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.engine.Engines;
import dev.consort.project.Report;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.folder.Draft;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.UrlSecrets;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ProgramText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Refuses a sync that would undo what another checkout has done.
 *
 * <p>A checkout keeps, for each database, the digest of the program that it last synced there. If
 * the database still has that program, any difference in the files is this checkout's own edit. If
 * it has another, someone else has changed it, and only files that equal theirs may be synced.
 */
public final class CheckoutGuard {
  private static final int DIGITS = 32;

  private final Path folder;
  private final Path record;
  private final boolean isShared;

  public CheckoutGuard(Path folder, Settings settings) {
    String database = Digests.of(settings.database() + "\0" + settings.schema());
    this.folder = folder;
    this.record = folder.resolve(".consort").resolve("synced-" + database.substring(0, DIGITS));
    this.isShared = !Engines.isEmbedded(settings.database());
  }

  public void check(Catalog catalog, ProgramText text) {
    if (!isShared || catalog.state().version() == 0) {
      return;
    }
    List<ProgramFile> own = text.files().stream().map(UrlSecrets::hide).toList();
    if (!own.equals(catalog.files())) {
      Optional<String> cause = objection(catalog, text, own);
      if (cause.isPresent()) {
        throw new UndoneWork(catalog.files(), own)
            .explain(Problem.of(Problem.Category.DATA_LOSS, cause.get()), folder)
            .coded(Problem.Code.OTHER_CHECKOUT)
            .exception();
      }
    }
  }

  /**
   * Commits a write, and keeps the checkout's record and the database's history in step with it.
   *
   * @param isOfFolder whether the write's program is this checkout's, rather than the stored one
   *     with at most some decisions
   */
  public Report committing(Catalog catalog, boolean isOfFolder, Supplier<Report> commit) {
    if (!isShared) {
      return commit.get();
    }
    String before = digest(catalog.files());
    String after = digest(catalog.filesToCommit());
    if (!after.equals(before)) {
      ProgramHistory.of(catalog).advance(catalog, catalog.filesToCommit(), !isOfFolder);
    }
    List<String> synced = synced();
    if (synced.equals(List.of(after)) || !(isOfFolder || synced.contains(before))) {
      return commit.get();
    }
    // The file and the database cannot commit together, so for a moment either program will do.
    record(before + "\n" + after);
    Report report = commit.get();
    record(after);
    return report;
  }

  static String digest(List<ProgramFile> files) {
    return Compiler.digest(files).substring(0, DIGITS);
  }

  private Optional<String> objection(Catalog catalog, ProgramText text, List<ProgramFile> own) {
    List<String> synced = synced();
    if (!synced.isEmpty()) {
      return Optional.of(
              "another checkout has changed the database's program since this one last synced")
          .filter(cause -> !synced.contains(digest(catalog.files())));
    }
    ProgramHistory history = ProgramHistory.of(catalog);
    if (history.superseded().contains(digest(own))) {
      return Optional.of(
          "these files are an earlier program of the database, which has since been changed");
    }
    if (!history.agreesWithDecisionsIn(own)) {
      return Optional.of("these files lack a decision that a command has made in the database");
    }
    Program stored = catalog.program();
    boolean isUnrelated =
        !stored.relations().isEmpty()
            && Compiler.compile(text).program().relations().stream()
                .allMatch(relation -> stored.relation(relation.name()).isEmpty());
    return Optional.of("the database holds another program, which shares no name with these files")
        .filter(cause -> isUnrelated);
  }

  private List<String> synced() {
    try {
      return Files.readAllLines(record);
    } catch (IOException noRecord) {
      return List.of();
    }
  }

  private void record(String digests) {
    try {
      Files.createDirectories(folder.resolve(".consort"));
      Draft.replace(record, digests + "\n");
    } catch (IOException readOnlyFolder) {
      // A deployment may run from one. It is then judged as a fresh clone is.
    }
  }
}
