package dev.consort.project.adoption;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The nodes and sources of dbt's {@code manifest.json}. */
public record DbtManifest(Path file, String project, List<Entry> entries) {
  /** A model, seed, snapshot, test or source. What it lacks is empty. */
  record Entry(Map<?, ?> members) {
    String text(String name) {
      return members.get(name) instanceof String text ? text : "";
    }

    Entry inner(String name) {
      return new Entry(members.get(name) instanceof Map<?, ?> inner ? inner : Map.of());
    }

    List<String> names() {
      return members.keySet().stream().map(String::valueOf).toList();
    }

    boolean is(String resourceType) {
      return text("resource_type").equals(resourceType);
    }

    String identity() {
      return "dbt " + text("unique_id");
    }

    /** Its name in the database. */
    String table() {
      return Stream.of("identifier", "alias", "name")
          .map(this::text)
          .filter(name -> !name.isEmpty())
          .findFirst()
          .orElse("");
    }

    /** The parts of the name by which compiled SQL reads it. */
    List<String> parts() {
      return text("relation_name").isEmpty()
          ? Stream.of(text("database"), text("schema"), table())
              .filter(part -> !part.isEmpty())
              .toList()
          : SqlSpelling.parts(text("relation_name"));
    }

    /** dbt called it {@code compiled_sql} before 1.3. */
    String compiled() {
      return text("compiled_code").isEmpty() ? text("compiled_sql") : text("compiled_code");
    }

    /** A seed's {@code column_types}, or a source's {@code data_type}. */
    String statedType(String column) {
      return is("seed")
          ? inner("config").inner("column_types").text(column)
          : inner("columns").names().stream()
              .filter(column::equalsIgnoreCase)
              .map(name -> inner("columns").inner(name).text("data_type"))
              .findFirst()
              .orElse("");
    }

    /** By column, and its own under the empty name. */
    Map<String, String> descriptions() {
      Map<String, String> descriptions =
          new LinkedHashMap<>(Map.of("", text("description").strip()));
      Entry columns = inner("columns");
      columns
          .names()
          .forEach(name -> descriptions.put(name, columns.inner(name).text("description").strip()));
      descriptions.values().removeIf(String::isEmpty);
      return descriptions;
    }
  }

  /** Whether a file is such a manifest, and not data. Its metadata tells. */
  public static boolean isOne(Path file) {
    if (!file.toString().endsWith(".json") || !Files.isRegularFile(file)) {
      return false;
    }
    try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
      boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
      for (String name = isObject ? json.nextFieldName() : null;
          name != null;
          name = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.START_OBJECT && name.equals("metadata")) {
          return new Entry(JSON.std.mapFrom(json))
              .text("dbt_schema_version")
              .contains("/manifest/");
        }
        json.skipChildren();
      }
      return false;
    } catch (IOException notJson) {
      // The import of files says what is wrong with it.
      return false;
    }
  }

  static DbtManifest read(Path file) {
    try {
      Entry whole = new Entry(JSON.std.mapFrom(file.toFile()));
      List<Entry> entries = new ArrayList<>();
      for (Entry section : List.of(whole.inner("nodes"), whole.inner("sources"))) {
        section.names().stream().sorted().map(section::inner).forEach(entries::add);
      }
      return new DbtManifest(file, whole.inner("metadata").text("project_name"), entries);
    } catch (IOException failure) {
      String cause = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
      throw Problem.of(Problem.Category.INPUT, "cannot read " + file + ": " + cause).exception();
    }
  }

  /** Where a seed's file is: beside the manifest's folder, or else where dbt last saw it. */
  Optional<Path> fileOf(Entry seed) {
    Path root = file.toAbsolutePath().normalize().resolveSibling("..").normalize();
    String path = seed.text("original_file_path").replace('\\', '/');
    String owner = seed.text("package_name");
    Path home =
        project.isEmpty() || project.equals(owner)
            ? root
            : root.resolve("dbt_packages").resolve(owner);
    return Stream.of(home, root.resolve(seed.text("root_path")))
        .map(folder -> folder.resolve(path))
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
