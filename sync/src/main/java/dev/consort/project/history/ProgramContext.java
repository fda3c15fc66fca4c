package dev.consort.project.history;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.planner.provenance.StoreDerivations;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.catalog.StoredJson;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that a version's program was compiled from, and by what, as named texts. Later releases read
 * these names.
 */
public record ProgramContext(SortedMap<String, String> texts) {
  private static final String FILE = "file/";
  private static final String PULLED = "pulled/";
  private static final String NAME = "name";
  private static final String PROVENANCE = "provenance";
  private static final String TYPES = "types";
  private static final String LOWERING = "lowering";
  private static final String PLATFORM = "platform";

  /** That of the version which the catalog holds. */
  public static ProgramContext of(Catalog catalog) {
    return of(
        catalog.files(),
        catalog.pulled().values(),
        catalog.program(),
        catalog.storesProvenance(),
        catalog.typeSettings(),
        catalog.builder());
  }

  /** That of the version which it is about to commit. */
  public static ProgramContext toCommit(Catalog catalog, Program program) {
    return of(
        catalog.filesToCommit(),
        catalog.pulledToCommit().values(),
        program,
        StoreDerivations.isIn(program),
        catalog.typeSettingsToCommit(),
        catalog.builderToCommit());
  }

  private static ProgramContext of(
      List<ProgramFile> files,
      Collection<Pulled> pulled,
      Program program,
      boolean storesProvenance,
      TypeSettings types,
      Catalog.Builder builder) {
    SortedMap<String, String> texts = new TreeMap<>();
    files.forEach(file -> texts.put(FILE + file.path(), file.text()));
    pulled.forEach(each -> texts.put(PULLED + each.peer(), each.json()));
    texts.put(NAME, program.governance().self());
    texts.put(PROVENANCE, String.valueOf(storesProvenance));
    if (!types.equals(TypeSettings.DEFAULT)) {
      texts.put(TYPES, StoredForms.text(types));
    }
    texts.put(LOWERING, builder.lowering());
    texts.put(PLATFORM, builder.platform());
    return new ProgramContext(texts);
  }

  /**
   * The nodes whose rows history must keep, by a key that a decision does not change: their
   * relation's node, if they have one. Facts follow from the text.
   */
  public static Map<String, String> sources(Program program) {
    Map<String, String> keys = new HashMap<>();
    program
        .relations()
        .forEach(relation -> keys.put(program.sourceNode(relation), relation.node()));
    Map<String, String> nodes = new TreeMap<>();
    program
        .feeds()
        .forEach(
            (node, feed) -> {
              if (!(feed instanceof SourceFeed.Written)) {
                nodes.put(keys.getOrDefault(node, node), node);
              }
            });
    return nodes;
  }

  /** That of the same project before its first sync. */
  public ProgramContext withoutText() {
    SortedMap<String, String> left = new TreeMap<>(texts);
    left.keySet().removeIf(key -> key.startsWith(FILE) || key.startsWith(PULLED));
    return new ProgramContext(left);
  }

  public List<ProgramFile> files() {
    List<ProgramFile> files = new ArrayList<>();
    under(FILE)
        .forEach((key, text) -> files.add(new ProgramFile(key.substring(FILE.length()), text)));
    return files;
  }

  /** The publications in use, by peer. */
  public Map<String, Pulled> pulled() {
    Map<String, Pulled> pulled = new TreeMap<>();
    under(PULLED).values().stream()
        .map(json -> StoredJson.read(json, Pulled::of))
        .forEach(each -> pulled.put(each.peer(), each));
    return pulled;
  }

  public String projectName() {
    return text(NAME);
  }

  public boolean storesProvenance() {
    return Boolean.parseBoolean(text(PROVENANCE));
  }

  public TypeSettings typeSettings() {
    return StoredForms.typeSettings(text(TYPES));
  }

  public Catalog.Builder builder() {
    return new Catalog.Builder(text(LOWERING), text(PLATFORM));
  }

  /** After some patches, of which the last is applied first. */
  ProgramContext before(List<TextPatch> patches) {
    SortedMap<String, String> earlier = new TreeMap<>(texts);
    for (int each = patches.size() - 1; each >= 0; each--) {
      patches.get(each).apply(earlier);
    }
    return new ProgramContext(earlier);
  }

  private String text(String key) {
    return texts.getOrDefault(key, "");
  }

  private SortedMap<String, String> under(String prefix) {
    return texts.subMap(prefix, prefix + Character.MAX_VALUE);
  }
}
