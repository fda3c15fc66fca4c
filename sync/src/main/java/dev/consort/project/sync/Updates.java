package dev.consort.project.sync;

import dev.consort.algebra.program.Compilation;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The stages of each command that computes, in order. None of them commits. */
public final class Updates {
  private Updates() {}

  public static Update syncing(
      Catalog catalog,
      Path folder,
      TableReading tables,
      ProgramText text,
      WriteOptions options,
      Update.Mode mode) {
    Update update = editing(catalog, text, options, mode, unused -> List.of());
    return loading(update, folder, tables);
  }

  /** A sync that also takes in peers' new publications, whose programs are in the text. */
  public static Update pulling(
      Catalog catalog,
      Path folder,
      TableReading tables,
      ProgramText text,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore,
      WriteOptions options) {
    Update update = editing(catalog, text, options, Update.Mode.RUN, unused -> List.of());
    PeerSources.load(update, news, numberBefore);
    return loading(update, folder, tables);
  }

  /** Takes on a program that differs only in its decisions, and reads no source's files. */
  public static Update deciding(Catalog catalog, ProgramText text, WriteOptions options) {
    Update update = editing(catalog, text, options, Update.Mode.RUN, MovedSources::prepare);
    MovedSources.recordCopies(update);
    return new Derivation(update).ofChanges();
  }

  public static Update refreshing(
      Catalog catalog, Path folder, TableReading tables, WriteOptions options) {
    Update update = underSyncedProgram(catalog, options);
    return loading(update, folder, tables);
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

  /** Moves to a program, up to and including the sources whose rows are already at hand. */
  private static Update editing(
      Catalog catalog,
      ProgramText text,
      WriteOptions options,
      Update.Mode mode,
      Function<Update, List<Runnable>> moves) {
    String digest = text.digest();
    Compilation compilation = new Compilation(catalog.program(), Map.of());
    if (!digest.equals(catalog.state().programDigest())) {
      options.progress().accept("compiling");
      compilation = Compiler.compile(text, catalog);
      catalog.recordProgram(text.files(), compilation.program());
      ProgramText inUse = text.keeping(compilation.program().governance().network().peers());
      catalog.recordPulled(inUse.peers());
      digest = inUse.digest();
    }
    Update update = new Update(catalog, compilation.program(), digest, options, mode);
    KeptSources kept = new KeptSources(update, options.drop());
    kept.refuseLosses();
    List<Runnable> installs = new ArrayList<>(kept.carryOver());
    installs.addAll(moves.apply(update));
    if (update.isProgramEdited()) {
      update.retirement().retireReplaced();
    }
    installs.forEach(Runnable::run);
    compilation.facts().forEach((node, rows) -> WrittenFacts.load(update, node, rows));
    return update;
  }

  private static Update loading(Update update, Path folder, TableReading tables) {
    tables.load(update);
    ExternalSources.load(update, folder);
    Update derived = new Derivation(update).ofChanges();
    tables.consume();
    return derived;
  }

  private static Update underSyncedProgram(Catalog catalog, WriteOptions options) {
    catalog.requireSynced();
    return new Update(
        catalog, catalog.program(), catalog.state().programDigest(), options, Update.Mode.RUN);
  }
}
