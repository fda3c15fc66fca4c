package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Download;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.LoadedParts;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.UrlSecrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the saved files that differ from what was last synced. Any thread may use it. */
public final class WaitingFiles {
  private record Digested(String stamp, String digest) {}

  /** A file is read only once while its stamp stays, however often the status is asked for. */
  private final Map<String, Digested> digests = new ConcurrentHashMap<>();

  /** Those that were edited, added or removed, by their paths from the folder. */
  public List<String> in(Path folder, Settings settings, Catalog catalog) {
    Set<String> waiting = new TreeSet<>();
    try {
      ProgramText text =
          ProgramText.read(folder, settings)
              .withPeers(catalog.pulled())
              .withTables(catalog.typeSettings().tables(), catalog.typeSettings().primaryKeys());
      List<ProgramFile> saved = text.files().stream().map(UrlSecrets::hide).toList();
      Set<ProgramFile> same = new HashSet<>(saved);
      same.retainAll(new HashSet<>(catalog.files()));
      Stream.concat(saved.stream(), catalog.files().stream())
          .filter(file -> !same.contains(file))
          .forEach(file -> waiting.add(file.path()));
      boolean isSynced = catalog.state().version() > 0 && !catalog.isOutdated();
      if (isSynced && waiting.isEmpty() && !text.digest().equals(catalog.state().programDigest())) {
        waiting.add(Settings.FILE);
      }
    } catch (ConsortException unreadable) {
      Place place = unreadable.problems().get(0).place();
      waiting.add(place.isKnown() ? place.file() : Settings.FILE);
    }
    catalog
        .program()
        .feeds()
        .forEach(
            (node, feed) -> {
              if (feed instanceof SourceFeed.External from && isLocal(from)) {
                waiting.addAll(
                    ofSource(
                        folder,
                        from,
                        catalog.parts(node).map(LoadedParts::parts).orElse(List.of())));
              }
            });
    return List.copyOf(waiting);
  }

  /** Whether a source is read from files of this machine. */
  public static boolean isLocal(@Nullable SourceFeed feed) {
    return feed instanceof SourceFeed.External from
        && from.kind() == SourceFeed.Kind.FILES
        && !Download.isUrl(from.location());
  }

  private List<String> ofSource(
      Path folder, SourceFeed.External feed, List<LoadedParts.Loaded> parts) {
    Map<String, LoadedParts.Loaded> loaded = new HashMap<>();
    parts.forEach(part -> loaded.put(part.name(), part));
    List<String> waiting = new ArrayList<>();
    try {
      for (SourceFile file : FileSources.list(folder, feed)) {
        LoadedParts.Loaded old = loaded.get(file.name());
        if (old == null || !isAsLoaded(file, old)) {
          waiting.add(file.name());
        }
        loaded.remove(file.name());
      }
    } catch (ConsortException gone) {
      // The files that were loaded, and that cannot be read now, are left in the map.
    }
    waiting.addAll(loaded.keySet());
    return waiting;
  }

  private boolean isAsLoaded(SourceFile file, LoadedParts.Loaded old) {
    String stamp = file.stamp();
    if (stamp.isEmpty()) {
      return file.digest().equals(old.digest());
    }
    if (stamp.equals(old.stamp())) {
      return true;
    }
    Digested known = digests.get(file.name());
    if (known == null || !known.stamp().equals(stamp)) {
      known = new Digested(stamp, file.digest());
      digests.put(file.name(), known);
    }
    return known.digest().equals(old.digest());
  }
}
