package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Watches the classes that a fresh process loads. */
public class ParserLoadingTest {
  private static final String RULES = "source kept(a: int). source file(a: int) from \"a.csv\".\n";
  private static final String EDITING = "now editing the views";

  @Test
  void onlyAnEditOfTheViewsLoadsTheirParser(@TempDir Path folder)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("rules.dl"), RULES);
    Files.writeString(folder.resolve("a.csv"), "a\n1\n");
    Files.writeString(
        folder.resolve("views.sql"),
        "create view v as select a, count(*) from kept full join file using (a) group by a");
    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      project.sync();
    }
    Path log = folder.resolve("classes.log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-verbose:class",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ParserLoadingTest.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(process.waitFor()).isZero();
    String loaded = Files.readString(log);
    assertThat(loaded.indexOf(EDITING))
        .isPositive()
        .isLessThan(loaded.indexOf("dev.consort.sql.grammar"));
  }

  /** Changes data in each way, edits a rule, and last edits a view. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    WriteOptions incremental = WriteOptions.of(Strategy.INCREMENTAL);
    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      project.apply(Stream.of(Change.insert("kept", 1)), incremental);
      Files.writeString(folder.resolve("a.csv"), "a\n1\n22\n");
      project.sync(incremental);
      project.refresh(incremental);
      Files.writeString(
          folder.resolve("rules.dl"), "relation r(a: int). r(A) :- v(A, _).\n" + RULES);
      project.sync();
      System.out.println(EDITING);
      Files.writeString(folder.resolve("more.sql"), "create view w as select a from v");
      project.sync();
    }
  }
}
