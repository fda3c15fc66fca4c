package dev.consort.project.sync;

import dev.consort.algebra.Column;
import dev.consort.algebra.Digests;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.history.ProgramContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * All that a program is compiled from. Policies can name the project, so its name is part of that.
 */
public record ProgramText(
    String projectName,
    List<ProgramFile> files,
    boolean storesProvenance,
    Map<String, Pulled> peers,
    TypeSettings types) {

  public static ProgramText read(Path folder, Settings settings) {
    return new ProgramText(
        settings.name(),
        ProgramFolder.read(folder, settings),
        settings.storesProvenance(),
        Map.of(),
        new TypeSettings(settings.types().timeZone(), Map.of(), Map.of()));
  }

  /** What the database was last built from. */
  public static ProgramText stored(Catalog catalog) {
    return new ProgramText(
        catalog.program().governance().self(),
        catalog.files(),
        catalog.storesProvenance(),
        catalog.pulled(),
        catalog.typeSettings());
  }

  /** What an earlier version was built from. */
  public static ProgramText of(ProgramContext context) {
    return new ProgramText(
        context.projectName(),
        context.files(),
        context.storesProvenance(),
        context.pulled(),
        context.typeSettings());
  }

  public ProgramText withFiles(List<ProgramFile> edited) {
    return new ProgramText(projectName, edited, storesProvenance, peers, types);
  }

  /** With the columns and keys of the sources that list none. */
  public ProgramText withTables(Map<String, List<Column>> tables, Map<String, List<String>> keys) {
    return new ProgramText(
        projectName, files, storesProvenance, peers, new TypeSettings(types.zone(), tables, keys));
  }

  public ProgramText withPeers(Map<String, Pulled> pulled) {
    return new ProgramText(projectName, files, storesProvenance, new TreeMap<>(pulled), types);
  }

  /** Without the publications of peers that a program no longer reads. */
  ProgramText keeping(List<String> read) {
    Map<String, Pulled> kept = new TreeMap<>(peers);
    kept.keySet().retainAll(read);
    return withPeers(kept);
  }

  Map<String, ProgramFile> publications() {
    return peers.values().stream().collect(Collectors.toMap(Pulled::peer, Pulled::file));
  }

  /** It stays the same through publications that bring only rows, so those need no compiling. */
  public String digest() {
    return Digests.of(
        Relation.nodeOf(projectName)
            + "\0"
            + Compiler.digest(files)
            + (peers.isEmpty()
                ? ""
                : Compiler.digest(peers.values().stream().map(Pulled::file).toList()))
            + StoredForms.text(types)
            + (storesProvenance ? "\0stored" : ""));
  }
}
