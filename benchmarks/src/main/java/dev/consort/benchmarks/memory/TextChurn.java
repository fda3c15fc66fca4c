package dev.consort.benchmarks.memory;

import dev.consort.benchmarks.Scratch;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.HistoryLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Memory and disk while rows with ever new texts come, and as many old ones go. */
final class TextChurn {
  private static final int KEPT = 100_000;
  private static final int PER_WRITE = 50;
  private static final int SAMPLES = 10;

  private TextChurn() {}

  static void watch(long changes, LongSupplier liveHeap) throws IOException {
    try (Scratch scratch = Scratch.empty()) {
      Files.writeString(
          scratch.path().resolve("main.dl"),
          "source note(id: int, remark: text). relation seen(remark: text). seen(R) :- note(_, R).");
      long before = liveHeap.getAsLong();
      try (Project project =
          Project.open(scratch.path(), GeneRows.IN_MEMORY.withHistory(HistoryLimits.NONE))) {
        project.sync();
        project.apply(notes(0, KEPT, Change::insert), WriteOptions.DEFAULT);
        System.out.println(
            "| millions of changes | live heap, MB | most on disk, MB |\n|---|---|---|");
        long oldest = 0;
        for (int sample = 1; sample <= SAMPLES; sample++) {
          long disk = 0;
          for (; 2 * oldest < changes * sample / SAMPLES; oldest += PER_WRITE) {
            project.apply(
                Stream.concat(
                    notes(oldest, PER_WRITE, Change::delete),
                    notes(oldest + KEPT, PER_WRITE, Change::insert)),
                WriteOptions.DEFAULT);
            disk = Math.max(disk, bytesIn(scratch.path().resolve(".consort/memory")));
          }
          System.out.printf(
              "| %.1f | %d | %d |%n",
              2 * oldest / 1e6, (liveHeap.getAsLong() - before) >> 20, disk >> 20);
        }
      }
    }
  }

  private static Stream<Change> notes(
      long first, int count, BiFunction<String, Object[], Change> kind) {
    return LongStream.range(first, first + count)
        .mapToObj(id -> kind.apply("note", new Object[] {id, "remark number " + id}));
  }

  private static long bytesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
