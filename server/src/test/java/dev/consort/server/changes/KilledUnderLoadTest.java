package dev.consort.server.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Project;
import dev.consort.server.Client;
import dev.consort.server.Served;
import dev.consort.server.ServerProcess;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a server's process while changes pour in. {@code -Dkills=N} does it more often. */
class KilledUnderLoadTest {
  private static final int WRITERS = 8;

  private final AtomicLong sent = new AtomicLong();
  private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
  private final Semaphore acknowledgements = new Semaphore(0);

  @Test
  void everyAcknowledgedChangeIsThereAndNoRetryIsAppliedTwice(
      @TempDir Path folder, @TempDir Path temporary) throws Exception {
    new Served(folder, Notes.FILES).close();
    Random random = new Random(1);
    for (int kill = 0; kill < Integer.getInteger("kills", 2); kill++) {
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      try (var process = new ServerProcess(folder, temporary)) {
        acknowledgements.drainPermits();
        while (writers.size() < WRITERS) {
          writers.add(
              CompletableFuture.runAsync(
                  () -> writeUntilCutOff(process.client()), work -> new Thread(work).start()));
        }
        assertThat(acknowledgements.tryAcquire(60 + random.nextInt(60), 2, TimeUnit.MINUTES))
            .isTrue();
        Thread.sleep(random.nextInt(30));
      }
      writers.forEach(CompletableFuture::join);
    }
    try (var served = new Served(folder, Notes.FILES)) {
      Client client = served.client();
      assertThat(Notes.numbers(client, "note")).containsAll(acknowledged);
      List<Long> all = LongStream.rangeClosed(1, sent.get()).boxed().toList();
      all.forEach(number -> write(client, number));
      assertThat(Notes.numbers(client, "note")).isEqualTo(all);
      Project project = served.project();
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  private void writeUntilCutOff(Client client) {
    try {
      while (true) {
        long number = sent.incrementAndGet();
        write(client, number);
        acknowledged.add(number);
        acknowledgements.release();
      }
    } catch (UncheckedIOException killed) {
      // The last one may or may not have been committed.
    }
  }

  private static void write(Client client, long number) {
    client.post(Notes.CHANGES, Notes.line(1, number), "Idempotency-Key", "" + number).ok();
  }
}
