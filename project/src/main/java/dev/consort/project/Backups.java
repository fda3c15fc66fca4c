package dev.consort.project;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.backup.BackupFile;
import dev.consort.project.backup.BackupWriter;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.folder.Draft;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.Relocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Saves a project as one file, and brings it back into any engine. */
public final class Backups {
  private final Path folder;
  private final Settings settings;
  private final Store store;

  /**
   * What a restore did.
   *
   * @param saved the version that the backup holds, or 0 if it holds no database
   * @param version the one that the database has now
   * @param written the program's files that the folder lacked
   */
  public record Restored(long saved, long version, List<String> written) {}

  Backups(Path folder, Settings settings, Store store) {
    this.folder = folder;
    this.settings = settings;
    this.store = store;
  }

  /**
   * Saves all of the latest version that cannot be rebuilt, and gives its number. Writes go on
   * meanwhile. It replaces an earlier backup, but no other file.
   *
   * @param attached other files to keep in it, by their names there
   */
  public long save(Path file, Map<String, Path> attached, WriteOptions options) {
    return store.reading(
        catalog -> {
          if (attached.isEmpty()) {
            catalog.requireVersion();
          }
          catalog.refuseNewer();
          Map<String, List<Type>> tables = new HashMap<>(Relocation.tablesOf(catalog));
          tables.putAll(Moving.otherTables(catalog));
          try {
            BackupWriter.write(file, catalog, tables, attached, options.progress());
          } catch (IOException failure) {
            throw unwritable(file, failure);
          }
          return catalog.state().version();
        });
  }

  /**
   * Brings a backup into this database, which must hold no project, as one more version that
   * changes no row. A folder with no program is given the backup's, and one with no decisions its
   * decisions.
   */
  public Restored restore(BackupFile backup, WriteOptions options) {
    Catalog saved = backup.catalog(store.traits());
    if (saved.state().version() == 0) {
      return new Restored(0, store.reading(catalog -> catalog.state().version()), List.of());
    }
    requireSameName(saved);
    List<ProgramFile> lacking = lacking(saved);
    Report report =
        store.replanning(
            () -> store.writing(empty -> copy(saved, backup, empty, lacking, options)));
    return new Restored(
        saved.state().version(),
        report.version(),
        lacking.stream().map(ProgramFile::path).toList());
  }

  private Report copy(
      Catalog saved,
      BackupFile backup,
      Catalog empty,
      List<ProgramFile> lacking,
      WriteOptions options) {
    Relocation copy = new Relocation(saved, backup, empty, options);
    copy.forgetOwnCaptures(settings);
    Moving.otherTables(saved).forEach(copy::copyTable);
    copy.build();
    // The files come first: a restore that is cut off here can be run again.
    lacking.forEach(this::write);
    return copy.commit("restore");
  }

  /** Policies and publications go by the project's name. */
  private void requireSameName(Catalog saved) {
    String name = saved.program().governance().self();
    if (!Relation.nodeOf(name).equals(Relation.nodeOf(settings.name()))) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              "the backup is of the project `" + name + "`, and this is `" + settings.name() + "`")
          .withHelp("set `name = \"" + name + "\"` in " + Settings.FILE)
          .exception();
    }
  }

  private List<ProgramFile> lacking(Catalog saved) {
    Set<String> present = Set.copyOf(ProgramFolder.paths(folder, settings));
    List<String> own = saved.files().stream().map(ProgramFile::path).toList();
    List<ProgramFile> lacking =
        saved.files().stream()
            .filter(file -> present.isEmpty() || file.path().equals(RecordedDecision.FILE))
            .filter(file -> Files.notExists(folder.resolve(file.path()), LinkOption.NOFOLLOW_LINKS))
            .toList();
    Path root = folder.toAbsolutePath().normalize();
    for (String path : own) {
      if (!root.resolve(path).normalize().startsWith(root) || !path.matches("(?is).*\\.(dl|sql)")) {
        throw Problem.of(
                Problem.Category.INPUT,
                "the backup has `" + path + "`, which is no file of a program")
            .exception();
      }
    }
    return lacking;
  }

  private void write(ProgramFile file) {
    try {
      Draft.replace(folder.resolve(file.path()), file.text());
    } catch (IOException failure) {
      throw unwritable(folder.resolve(file.path()), failure);
    }
  }

  private static ConsortException unwritable(Path file, IOException cause) {
    return new ConsortException(
        List.of(Problem.of(Problem.Category.INPUT, "cannot write " + file + ": " + cause)), cause);
  }
}
