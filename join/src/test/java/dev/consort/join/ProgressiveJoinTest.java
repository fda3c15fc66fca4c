package dev.consort.join;

import static dev.consort.join.Side.LEFT;
import static dev.consort.join.Side.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProgressiveJoinTest {
  private final Random random = new Random(1);

  @TempDir Path folder;

  @Test
  void aLongStallLetsRpjGiveEveryResultSoFar() {
    Script script = uniform(2000, 300);
    var given = new long[1];
    script.stall(100_000).then(() -> given[0] = script.results()).end().run(memory(200));
    assertThat(given[0]).isEqualTo(script.nestedLoopPairs().length);
  }

  @ParameterizedTest
  @EnumSource
  void aStallGivesMoreResults(Algorithm algorithm) {
    assertThat(resultsBeforeEnd(uniform(2000, 300), 1000, algorithm))
        .isGreaterThan(resultsBeforeEnd(uniform(2000, 300), 0, algorithm) * 11 / 10);
  }

  @Test
  void diskWorkStopsSoonAfterInputReturns() {
    Script script = uniform(1500, 1).stall(20).row(LEFT, 0).end();
    script.run(memory(400));
    assertThat(script.mostResultsWhileInputWaited()).isBetween(1L, 1000L);
  }

  @Test
  void aShortStallGoesToTheRichestTask() {
    var script = new Script(null);
    for (int i = 0; i < 6000; i++) {
      script.row(LEFT, i < 300 ? -1 : i);
    }
    script.end(LEFT).row(RIGHT, -1);
    for (int i = 300; i < 1000; i++) {
      script.row(RIGHT, i);
    }
    var given = new long[2];
    script.then(() -> given[0] = script.results()).row(RIGHT, 0);
    script.stall(1).then(() -> given[1] = script.results()).end(RIGHT).run(memory(2000));
    assertThat(given[1] - given[0]).isGreaterThan(100);
  }

  @Test
  void rpjLeadsUnderReversedSkew() {
    long rpj = resultsBeforeEnd(reversed(), 0, Algorithm.RPJ);
    for (Algorithm baseline : List.of(Algorithm.XJOIN, Algorithm.HMJ)) {
      assertThat(rpj).isGreaterThan(2 * resultsBeforeEnd(reversed(), 0, baseline));
    }
  }

  @Test
  void rpjFollowsADistributionThatShifts() {
    Script script = reversed();
    var given = new long[1];
    // Only new keys come from here on, and they must displace the old favourites.
    for (int i = 0; i < 14_000; i++) {
      if (i == 10_000) {
        script.then(() -> given[0] = script.results());
      }
      script.row(LEFT, 5000 + random.nextInt(400)).row(RIGHT, 5000 + random.nextInt(400));
    }
    long afterShift = resultsBeforeEnd(script, 0, Algorithm.RPJ) - given[0];
    long withAllOfMemory = 8000L * 500 / 400;
    assertThat(afterShift).isGreaterThan(withAllOfMemory * 3 / 4);
  }

  @Test
  void aSmallInputThatHasEndedMeansNoSpilling() {
    Script script = uniform(20, 20).end(LEFT);
    for (int i = 0; i < 5000; i++) {
      script.row(RIGHT, i % 20);
    }
    assertThat(script.end(RIGHT).run(memory(100)).spilledBytes()).isZero();
    assertThat(script.pairs()).isEqualTo(script.nestedLoopPairs());
  }

  @Test
  void stopsAtTheLimit() {
    Script script = uniform(1000, 10).end();
    assertThat(script.run(memory(10).withLimit(50_000)).results()).isEqualTo(50_000);
    assertThat(script.pairs()).hasSize(50_000).doesNotHaveDuplicates();
  }

  @Test
  void aFailingInputLeavesNoSpillFile() {
    Script script = uniform(1000, 100);
    script.then(() -> Integer.parseInt("broken")).end();
    List<FileChannel> files = new ArrayList<>();
    SpillSpace.Opener recording =
        in -> {
          files.add(SpillSpace.temporaryFile(in));
          return files.get(files.size() - 1);
        };
    assertThatThrownBy(() -> ProgressiveJoin.run(script, memory(100), script, recording))
        .isInstanceOf(NumberFormatException.class);
    assertThat(files).isNotEmpty().noneMatch(FileChannel::isOpen);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFullDiskIsAnError() {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.isWritable(full));
    Script script = uniform(1000, 100).end();
    SpillSpace.Opener opener = unused -> FileChannel.open(full, StandardOpenOption.WRITE);
    assertThatThrownBy(() -> ProgressiveJoin.run(script, memory(100), script, opener))
        .isInstanceOf(SpillException.class)
        .hasMessageStartingWith("cannot spill rows to " + folder);
  }

  private long resultsBeforeEnd(Script script, int stall, Algorithm algorithm) {
    var given = new long[1];
    script.stall(stall).then(() -> given[0] = script.results()).end();
    script.run(memory(1000).withAlgorithm(algorithm));
    return given[0];
  }

  private Script uniform(int rowsPerSide, int keys) {
    var script = new Script(null);
    for (int i = 0; i < rowsPerSide; i++) {
      script.row(LEFT, random.nextInt(keys)).row(RIGHT, random.nextInt(keys));
    }
    return script;
  }

  private Script reversed() {
    var script = new Script(null);
    IntSupplier skewed = () -> (int) (200 * Math.pow(random.nextDouble(), 3));
    for (int i = 0; i < 8000; i++) {
      script.row(LEFT, skewed.getAsInt()).row(RIGHT, 199 - skewed.getAsInt());
    }
    return script;
  }

  private JoinOptions memory(int rows) {
    return JoinOptions.defaults().withMemoryRows(rows).withSpillFolder(folder);
  }
}
