package dev.consort.project.sync;

import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The stages of each command that computes, in order. None of them commits. */
public final class Updates {
  private Updates() {}

  public static Update syncing(
      Catalog catalog,
      Path folder,
      List<ProgramFile> files,
      WriteOptions options,
      Update.Mode mode) {
    String digest = Compiler.digest(files);
    Compilation compilation = new Compilation(catalog.program(), Map.of());
    if (!digest.equals(catalog.state().programDigest())) {
      options.progress().accept("compiling");
      compilation = Compiler.compile(files, catalog);
      catalog.recordProgram(files, compilation.program());
    }
    Update update = new Update(catalog, compilation.program(), digest, options, mode);
    KeptSources kept = new KeptSources(update, options.drop());
    kept.refuseLosses();
    update.retireReplaced();
    kept.carryOver();
    compilation.facts().forEach((node, rows) -> WrittenFacts.load(update, node, rows));
    ExternalSources.load(update, folder);
    return new Derivation(update).ofChanges();
  }

  public static Update refreshing(Catalog catalog, Path folder, WriteOptions options) {
    Update update = underSyncedProgram(catalog, options);
    ExternalSources.load(update, folder);
    return new Derivation(update).ofChanges();
  }

  public static Update changing(
      Catalog catalog, WriteOptions options, Consumer<KeptChanges> changes) {
    Update update = underSyncedProgram(catalog, options);
    KeptChanges kept = new KeptChanges(update);
    changes.accept(kept);
    kept.apply();
    return new Derivation(update).ofChanges();
  }

  public static Update rebuilding(Catalog catalog) {
    return new Derivation(underSyncedProgram(catalog, WriteOptions.DEFAULT)).fromScratch();
  }

  private static Update underSyncedProgram(Catalog catalog, WriteOptions options) {
    catalog.requireSynced();
    return new Update(
        catalog, catalog.program(), catalog.state().programDigest(), options, Update.Mode.RUN);
  }
}
