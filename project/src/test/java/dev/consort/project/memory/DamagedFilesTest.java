package dev.consort.project.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a crash can leave is dropped, and any other damage is an error that names the file. */
class DamagedFilesTest {
  private static final int WRITES = 4;

  @TempDir Path folder;
  private Ledger ledger;
  private Path log;
  private byte[] whole;

  /** Where each write's record ends. */
  private final List<Integer> ends = new ArrayList<>();

  @BeforeEach
  void write() throws IOException {
    ledger = new Ledger(folder);
    log = ledger.file(".log");
    for (long id = 1; id <= WRITES; id++) {
      ledger.add(id);
      whole = Files.readAllBytes(log);
      int start = ends.isEmpty() ? 0 : ends.get(ends.size() - 1);
      ends.add(start + ByteBuffer.wrap(whole).getInt(start + Integer.BYTES));
    }
    ledger.reopen();
  }

  @AfterEach
  void close() {
    ledger.close();
  }

  @Test
  void aLastRecordThatIsCutShortIsDroppedAndWrittenOver() throws IOException {
    for (int length = ends.get(2); length < ends.get(3) - 1; length += 37) {
      Files.write(log, Arrays.copyOf(whole, length));
      assertThat(ledger.ids()).containsExactly(1L, 2L, 3L);
      ledger.add(5);
      ledger.reopen();
      assertThat(ledger.ids()).containsExactly(1L, 2L, 3L, 5L);
      ledger.verify();
      ledger.reopen();
    }
  }

  @Test
  void aLastRecordOfWhichOnlyTheEndReachedTheDiskIsDropped() throws IOException {
    Arrays.fill(whole, ends.get(2), ends.get(2) + 40, (byte) 0);
    Files.write(log, whole);

    assertThat(ledger.ids()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void damageBeforeTheLastRecordIsAnErrorAndChangesNothing() throws IOException {
    for (int at = 0; at < ends.get(2); at += at < 20 ? 1 : 29) {
      byte[] damaged = Arrays.copyOf(whole, ends.get(3) + 64);
      damaged[at] ^= 0x10;
      Files.write(log, damaged);
      assertThatThrownBy(ledger::ids).hasMessageContaining(log + ": the file is damaged");
      assertThatThrownBy(() -> ledger.add(5)).hasMessageContaining(log.toString());
      assertThat(log).hasBinaryContent(damaged);
    }
  }

  @Test
  void aDamagedCheckpointNeverGivesOtherRows() throws IOException {
    ledger.write(LongStream.range(10, 3000), LongStream.empty(), 0);
    List<Long> ids = ledger.ids();
    ledger.reopen();
    Path checkpoint = ledger.file(".checkpoint");
    byte[] sound = Files.readAllBytes(checkpoint);
    int noticed = 0;
    for (int part = 0; part <= 40; part++) {
      byte[] damaged = sound.clone();
      damaged[(int) ((sound.length - 1L) * part / 40)] ^= 1;
      Files.write(checkpoint, damaged);
      try {
        assertThat(ledger.ids()).isEqualTo(ids);
      } catch (ConsortException refused) {
        assertThat(refused).hasMessageContaining(checkpoint + ": the file is damaged");
        noticed++;
      }
      ledger.reopen();
    }
    assertThat(noticed).isGreaterThan(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {".log", ".checkpoint"})
  void aMissingFileIsNamed(String ending) throws IOException {
    Path file = ledger.file(ending);
    Files.delete(file);

    assertThatThrownBy(ledger::ids)
        .hasMessageContaining(file + ": a file of the database is missing");
  }

  @Test
  void aMissingCheckpointIsNoticedThoughItsLogIsEmpty() throws IOException {
    Path checkpoint = ledger.file(".checkpoint");
    Files.write(log, new byte[0]);
    Files.delete(checkpoint);

    assertThatThrownBy(ledger.project::sync).hasMessageContaining(checkpoint + ": a file");
  }

  @Test
  void aCheckpointThatWasNeverFinishedIsIgnoredAndRemoved() throws IOException {
    Path draft = Files.writeString(log.resolveSibling("2.part"), "half");
    Path nextLog = Files.createFile(log.resolveSibling("2.log"));

    assertThat(ledger.ids()).hasSize(WRITES);
    ledger.add(5);
    assertThat(draft).doesNotExist();
    assertThat(nextLog).doesNotExist();
  }

  @Test
  void aFlushThatFailsRollsMemoryBack() throws IOException {
    ledger.project.programToChange();
    Path aside = Files.move(log, log.resolveSibling("aside"));
    Files.createDirectory(log);

    assertThatThrownBy(() -> ledger.write(LongStream.of(5), LongStream.of(1), 0))
        .hasMessageContaining("cannot write the database");
    assertThat(ledger.ids()).containsExactly(1L, 2L, 3L, 4L);
    ledger.verify();

    Files.delete(log);
    Files.move(aside, log);
    ledger.write(LongStream.of(6), LongStream.of(1), 0);
    ledger.reopen();
    assertThat(ledger.ids()).containsExactly(2L, 3L, 4L, 6L);
    ledger.verify();
  }

  @Test
  void aWriterHasTheFolderAloneAndReadersShareIt() {
    try (Project other = Project.open(folder, Ledger.IN_MEMORY)) {
      assertThat(other.version()).isEqualTo(ledger.project.version());
      assertThatThrownBy(() -> ledger.add(5)).hasMessageContaining("the database is locked");
    }
    ledger.add(5);
    try (Project other = Project.open(folder, Ledger.IN_MEMORY)) {
      assertThatThrownBy(other::version).hasMessageContaining("the database is locked");
    }
  }
}
