package dev.consort.benchmarks.rules;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** First builds from two files, with equality rules and without them. */
final class EqualityBuilds {
  private static final String SOURCES =
      """
      source seen(id: text, note: text) from "seen.csv".
      source listed(id: text, name: text) from "listed.csv".
      """;

  /**
   * A program, with the equalities that may be added to it.
   *
   * @param counted a relation in which the equalities must leave fewer rows
   */
  private record Workload(String title, String rules, String equalities, String counted) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "unknowns take values",
              """
              relation taxon(species: text, family: text).
              [guess] exists F: taxon(S, F) :- seen(S, _).
              taxon(S, F) :- listed(S, F).
              """,
              "[one] F = G :- taxon(S, F), taxon(S, G).",
              "taxon"),
          new Workload(
              "unknowns merge in groups of up to 2,222",
              """
              relation taxon(species: text, family: text).
              relation record(id: text, family: text).
              [guess] exists F: taxon(S, F), record(I, F) :- seen(I, N), S = substring(N, 1, 3).
              """,
              "[one] F = G :- taxon(S, F), taxon(S, G).",
              "taxon"),
          new Workload(
              "unknowns merge, and then their unknown names",
              """
              relation email(person: text, address: text).
              relation card(id: text, person: text).
              relation name(person: text, name: text).
              [guess] exists P, N: card(I, P), email(P, E), name(P, N) :- seen(I, E).
              name(P, N) :- card(I, P), listed(I, N), matches(I, "[02468]$").
              """,
              """
              [who] P = Q :- email(P, E), email(Q, E).
              [what] N = M :- name(P, N), name(P, M).
              """,
              "name"),
          new Workload(
              "an equality joins on what it merges",
              """
              relation card(id: text, person: text).
              relation email(person: text, address: text).
              relation parent(child: text, parent: text).
              [guess] exists P, Q: card(I, P), email(P, E), parent(P, Q) :- seen(I, E).
              parent(P, N) :- card(I, P), listed(I, N), matches(I, "[02468]$").
              email(Q, I) :- card(I, P), parent(P, Q), matches(I, "[02468]$"), !listed(I, _).
              """,
              """
              [who] P = Q :- email(P, E), email(Q, E).
              [whose] Q = R :- parent(P, Q), parent(P, R).
              """,
              "parent"));

  private final int rows;
  private final String engine;

  EqualityBuilds(int rows, String engine) {
    this.rows = rows;
    this.engine = engine;
  }

  void measure(int runs, RatioTable table) throws Exception {
    try (Scratch files = Scratch.empty()) {
      // Two sightings share each note, and four in five of them are listed.
      write(files.path().resolve("seen.csv"), "id,note", id -> "s" + id + ",n" + id / 2);
      write(
          files.path().resolve("listed.csv"),
          "id,name",
          id -> (id % 5 == 0 ? "t" : "s") + id + ",f" + id % 1000);
      for (Workload workload : WORKLOADS) {
        long[] counts = new long[2];
        double[] times =
            Timing.mediansInTurn(
                3,
                runs,
                () -> counts[0] = build(files.path(), workload, workload.equalities()),
                () -> counts[1] = build(files.path(), workload, ""));
        if (counts[0] >= counts[1]) {
          throw new IllegalStateException("no rows of " + workload.counted() + " merged");
        }
        table.add(workload.title() + ", " + engine, times[0], "no equalities", times[1]);
      }
    }
  }

  private void write(Path file, String header, IntFunction<String> line) throws IOException {
    Files.write(
        file,
        Stream.concat(Stream.of(header), IntStream.range(0, rows / 2).mapToObj(line)).toList());
  }

  private long build(Path files, Workload workload, String equalities) throws IOException {
    try (Scratch scratch = Scratch.empty()) {
      for (String file : List.of("seen.csv", "listed.csv")) {
        Files.createLink(scratch.path().resolve(file), files.resolve(file));
      }
      Files.writeString(
          scratch.path().resolve("rules.dl"), SOURCES + workload.rules() + equalities);
      Settings settings = Settings.DEFAULT.with(engine.equals("embedded") ? "" : engine, null);
      try (Project project = Project.open(scratch.path(), settings)) {
        project.sync();
        try (Snapshot snapshot = project.snapshot()) {
          return snapshot.count(workload.counted());
        }
      }
    }
  }
}
