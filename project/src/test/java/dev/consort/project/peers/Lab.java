package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Peers;
import dev.consort.project.Project;
import dev.consort.project.Publication;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.provenance.Explanation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One peer's project, beside the others and their exchange. */
record Lab(String name, Path folder, Project project) implements AutoCloseable {
  static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  static Lab in(Path root, String name, String rules) {
    return in(root.resolve(name), name, "../exchange", "").edit(rules);
  }

  static Lab inMemory(Path root, String name, String rules) {
    return in(root.resolve(name), name, "../exchange", "memory").edit(rules);
  }

  static Lab in(Path folder, String name, String exchange, String database) {
    write(folder.resolve("consort.toml"), "name = '" + name + "'\nexchange = '" + exchange + "'\n");
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    return new Lab(
        name, folder, Project.open(folder, Settings.read(folder).with(database, schema)));
  }

  static void write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Lab edit(String rules) {
    write(folder.resolve("rules.dl"), rules);
    project.sync(INCREMENTAL);
    return this;
  }

  Lab apply(Change... changes) {
    project.apply(Stream.of(changes), INCREMENTAL);
    return this;
  }

  Publication publish(Peers.PublishOption... options) {
    return project.peers().publish(options);
  }

  Report pull(String... held) {
    return project.peers().pull(Set.of(held), INCREMENTAL);
  }

  List<String> rows(String relation) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows(relation).stream().map(Object::toString).toList();
    }
  }

  void assertProofsHoldOnlyPresentRows(String relation) {
    try (Snapshot snapshot = project.snapshot()) {
      if (snapshot.count(relation) > 0) {
        for (Explanation.Entry entry :
            snapshot.provenance().whyAll(relation + "(_, _)").entries()) {
          assertThat(snapshot.rows(entry.fact().relation())).contains(entry.fact().row());
          assertThat(entry.derivations()).isNotEmpty();
        }
      }
    }
  }

  @Override
  public void close() {
    project.close();
  }
}
