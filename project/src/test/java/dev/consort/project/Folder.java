package dev.consort.project;

import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A project folder for tests that drive the Java API. */
record Folder(Path path) {
  Folder write(String name, String text) {
    try {
      Files.createDirectories(path.resolve(name).getParent());
      Files.writeString(path.resolve(name), text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Folder rules(String text) {
    return write("rules.dl", text);
  }

  Project open() {
    return Project.open(path, Settings.DEFAULT);
  }

  static List<String> rows(Project project, String name) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows(name).stream().map(Object::toString).toList();
    }
  }

  static List<String> diff(Project project) {
    try (Snapshot snapshot = project.snapshot()) {
      return diff(snapshot);
    }
  }

  static List<String> diff(Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    snapshot.diff(
        (relation, change) -> lines.add(change.weight() + " " + change.relation() + change.row()));
    return lines;
  }
}
