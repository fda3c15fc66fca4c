package dev.consort.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each letter is one commit. A capital one is flushed, and a small one defers that. */
class DeferredFlushTest {
  @TempDir Path folder;

  @Test
  void deferredCommitsAreInTheFilesAtOnce(@TempDir Path killed) throws IOException {
    try (Engine engine = new MemoryEngine(folder)) {
      commit(engine, "_AbcDef");
      for (String file : new String[] {"1.checkpoint", "1.log"}) {
        Files.copy(folder.resolve(file), killed.resolve(file));
      }
    }
    assertThat(letters(killed)).isEqualTo("ADbcef");
  }

  @Test
  void aLossOfPowerMayTearAnyRecordSinceTheLastFlush() throws IOException {
    commit("_Abcde");
    tear(2);
    assertThat(letters(folder)).isEqualTo("Ab");

    commit("x");
    assertThat(letters(folder)).as("none that lay behind the tear returns").isEqualTo("Abx");
  }

  @Test
  void damageToAFlushedCommitIsAnErrorThoughOnlyDeferredOnesFollow() throws IOException {
    commit("_Abc");
    tear(0);
    assertThatThrownBy(() -> letters(folder)).hasMessageContaining("the file is damaged");
  }

  @Test
  void soIsDamageToADeferredCommitThatALaterOneFlushed() throws IOException {
    commit("_AbcD");
    tear(1);
    assertThatThrownBy(() -> letters(folder)).hasMessageContaining("the file is damaged");
  }

  private void commit(String letters) {
    try (Engine engine = new MemoryEngine(folder)) {
      commit(engine, letters);
    }
  }

  /** The first commit of all is a checkpoint, and has no record. */
  private static void commit(Engine engine, String letters) {
    for (int index = 0; index < letters.length(); index++) {
      char letter = letters.charAt(index);
      try (Transaction write = engine.write()) {
        write.store(Map.of(letter == '_' ? "first" : "letter/" + letter, "" + letter));
        if (Character.isLowerCase(letter)) {
          assertThat(write.tryDeferFlush()).isTrue();
        }
        write.commit();
      }
    }
  }

  private void tear(int record) throws IOException {
    Path log = folder.resolve("1.log");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(log));
    int at = 0;
    for (int passed = 0; passed < record; passed++) {
      at += bytes.getInt(at + Integer.BYTES);
    }
    Files.write(log, bytes.putLong(at, 0).array());
  }

  private static String letters(Path folder) {
    try (Engine engine = new MemoryEngine(folder);
        Transaction read = engine.read()) {
      return String.join("", read.entries("letter/").values());
    }
  }
}
