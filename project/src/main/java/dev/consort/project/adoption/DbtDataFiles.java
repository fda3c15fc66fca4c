package dev.consort.project.adoption;

import dev.consort.project.adoption.DbtManifest.Entry;
import dev.consort.project.imports.DataLocations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds, by their names, the data files that hold the rows of dbt's sources and snapshots. */
final class DbtDataFiles {
  private final List<Entry> tables;
  private final Map<String, String> options;

  /** By location, its name alone and then with its folder's. */
  private final Map<String, List<String>> names = new LinkedHashMap<>();

  /** The arguments are files, globs and folders, and the options hold for each file. */
  DbtDataFiles(
      DbtManifest manifest, Path project, List<String> arguments, Map<String, String> options) {
    this.options = options;
    tables =
        manifest.entries().stream()
            .filter(entry -> entry.is("source") || entry.is("snapshot"))
            .toList();
    for (String argument : arguments) {
      for (String location : DataLocations.namedBy(project, argument)) {
        String stem = DataLocations.stem(project, location);
        String before = location.substring(0, Math.max(0, location.lastIndexOf(stem) - 1));
        String folder = before.substring(before.lastIndexOf('/') + 1);
        names.put(location, List.of(plain(stem), plain(folder + " " + stem)));
      }
    }
  }

  Map<String, String> options() {
    return options;
  }

  /** The locations that are named after a table. Its name alone will do if no other has that. */
  List<String> of(Entry table) {
    List<String> qualified =
        Stream.of(table.text("source_name"), table.text("schema"))
            .filter(owner -> !owner.isEmpty())
            .map(owner -> plain(owner + " " + table.table()))
            .toList();
    String bare = plain(table.table());
    List<String> found = locations(own -> own.stream().anyMatch(qualified::contains));
    boolean isShared =
        tables.stream()
            .anyMatch(
                other -> plain(other.table()).equals(bare) && !other.parts().equals(table.parts()));
    return found.isEmpty() && !isShared ? locations(own -> own.get(0).equals(bare)) : found;
  }

  /** The locations that are named after no table. */
  List<String> unused() {
    List<String> unused = new ArrayList<>(names.keySet());
    tables.forEach(table -> unused.removeAll(of(table)));
    return unused;
  }

  private List<String> locations(Predicate<List<String>> hasName) {
    return names.entrySet().stream()
        .filter(file -> hasName.test(file.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{M}\\p{Nd}]+", "_");
  }
}
