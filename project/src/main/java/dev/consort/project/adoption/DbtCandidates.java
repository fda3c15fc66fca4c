package dev.consort.project.adoption;

import dev.consort.algebra.Column;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.adoption.Candidate.Kind;
import dev.consort.project.adoption.DbtManifest.Entry;
import dev.consort.project.imports.SurveyedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes views of dbt's models and tests, and sources of its sources, seeds and snapshots. */
final class DbtCandidates {
  private record Known(String identity, String name) {}

  private final DbtManifest manifest;
  private final Path project;
  private final RelationNames names;
  private final @Nullable DatabaseCandidates database;
  private final DbtDataFiles files;
  private final Map<List<String>, Known> byParts = new HashMap<>();
  private final List<Candidate> made = new ArrayList<>();
  private final Set<String> wanted = new LinkedHashSet<>();

  /** Without a database, only seeds and the sources that have files have rows. */
  DbtCandidates(
      DbtManifest manifest,
      Path project,
      RelationNames names,
      @Nullable DatabaseCandidates database,
      DbtDataFiles files) {
    this.manifest = manifest;
    this.project = project.toAbsolutePath().normalize();
    this.names = names;
    this.database = database;
    this.files = files;
    // An ephemeral model is already part of the compiled SQL of those that read it.
    List<Entry> models =
        manifest.entries().stream()
            .filter(
                entry ->
                    entry.is("model")
                        && !entry.inner("config").text("materialized").equals("ephemeral"))
            .toList();
    models.forEach(
        model -> byParts.put(model.parts(), new Known(model.identity(), nameOf(model, Kind.VIEW))));
    for (String kind : List.of("seed", "snapshot", "source")) {
      manifest.entries().stream().filter(entry -> entry.is(kind)).forEach(this::source);
    }
    models.forEach(model -> view(model, Kind.VIEW));
    manifest.entries().stream()
        .filter(entry -> entry.is("test"))
        .forEach(test -> view(test, Kind.TEST));
  }

  /** Apart from those that the database has made. */
  List<Candidate> candidates() {
    return made;
  }

  /** The identities of all that the manifest lists. */
  Set<String> wanted() {
    return wanted;
  }

  private String nameOf(Entry entry, Kind kind) {
    String owner = entry.is("source") ? entry.text("source_name") : entry.text("schema");
    String name = entry.is("test") ? entry.text("name") : entry.table();
    return names.of(entry.identity(), kind, name, owner + "_" + name);
  }

  private void source(Entry entry) {
    if (byParts.containsKey(entry.parts())) {
      // It is another name for a seed or a model.
      return;
    }
    List<String> locations =
        entry.is("seed")
            ? manifest.fileOf(entry).map(this::locationOf).stream().toList()
            : files.of(entry);
    DatabaseObjects.Stored table =
        database == null || !locations.isEmpty()
            ? null
            : database.objects().find(entry.parts()).orElse(null);
    Known known;
    if (database != null && table != null) {
      known = new Known(table.identity(), database.addSource(table, entry.descriptions()));
    } else {
      known = new Known(entry.identity(), nameOf(entry, Kind.SOURCE));
      made.addAll(
          locations.size() == 1
              ? fromFile(entry, locations.get(0), known.name())
              : List.of(missing(entry, locations)));
    }
    byParts.put(entry.parts(), known);
    wanted.add(known.identity());
  }

  private Candidate missing(Entry entry, List<String> locations) {
    String reason =
        !locations.isEmpty()
            ? "several files have its name: " + String.join(", ", locations)
            : entry.is("seed")
                ? "there is no file " + entry.text("original_file_path")
                : database == null
                    ? "its rows are in a database; give that one's postgresql:// URL too, or a file named after it"
                    : "the database has no table " + String.join(".", entry.parts());
    return Candidate.refused(Kind.SOURCE, entry.identity(), origin(entry), reason);
  }

  private String locationOf(Path file) {
    return (file.startsWith(project.resolveSibling("")) ? project.relativize(file) : file)
        .toString()
        .replace('\\', '/');
  }

  private List<Candidate> fromFile(Entry entry, String location, String name) {
    Map<String, String> options = entry.is("seed") ? Map.of("header", "true") : files.options();
    try {
      SurveyedFile found = SurveyedFile.of(project, location, options);
      List<SourceOutline.Entry> columns = new ArrayList<>();
      for (Column column : found.columns()) {
        String written =
            entry
                .statedType(column.name())
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s*([(,)])\\s*", "$1");
        Column typed = TypeNames.DEFAULT.column("", written).orElse(column);
        columns.add(new SourceOutline.Entry(column.name(), typed.typeName()));
      }
      List<Candidate> candidates =
          new ArrayList<>(
              new SourceOutline(columns, found.from(), entry.descriptions(), Set.of())
                  .candidates(entry.identity(), origin(entry), name, names));
      candidates.set(0, candidates.get(0).noting(found.notes()));
      return candidates;
    } catch (ConsortException fault) {
      return List.of(
          Candidate.refused(
              Kind.SOURCE, entry.identity(), origin(entry), fault.problems().get(0).toString()));
    }
  }

  private void view(Entry entry, Kind kind) {
    wanted.add(entry.identity());
    String query = entry.compiled();
    Map<List<String>, String> replacements = new HashMap<>();
    Set<String> needs = new LinkedHashSet<>();
    for (List<String> written : SqlSpelling.names(query)) {
      known(written)
          .ifPresent(
              known -> {
                needs.add(known.identity());
                replacements.put(written, SqlSpelling.reference(known.name(), query));
              });
    }
    String refusal =
        entry.text("language").equals("python")
            ? "it is written in Python"
            : query.isBlank()
                ? "it is not compiled; run `dbt compile --full-refresh`"
                : needs.contains(entry.identity())
                    ? "it reads its own table; run `dbt compile --full-refresh`"
                    : "";
    made.add(
        refusal.isEmpty()
            ? Candidate.view(
                kind,
                entry.identity(),
                origin(entry),
                nameOf(entry, kind),
                SqlSpelling.replace(query, replacements),
                needs,
                entry.descriptions())
            : Candidate.refused(kind, entry.identity(), origin(entry), refusal));
  }

  /** SQL may also name a table outright, with its schema. */
  private Optional<Known> known(List<String> written) {
    if (written.size() < 2 || byParts.containsKey(written)) {
      return Optional.ofNullable(byParts.get(written));
    }
    DatabaseCandidates tables = database;
    return byParts.entrySet().stream()
        .filter(each -> each.getKey().size() == 3 && each.getKey().subList(1, 3).equals(written))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(
            () ->
                tables == null
                    ? Optional.empty()
                    : tables
                        .objects()
                        .find(written)
                        .map(
                            table ->
                                new Known(table.identity(), tables.addSource(table, Map.of()))));
  }

  private static String origin(Entry entry) {
    return entry.text("resource_type")
        + " "
        + (entry.is("source") ? entry.text("source_name") + "." : "")
        + entry.text("name");
  }
}
