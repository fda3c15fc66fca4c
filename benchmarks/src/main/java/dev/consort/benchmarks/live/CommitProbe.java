package dev.consort.benchmarks.live;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Times single commits until they show in a stream of text, which a thread keeps reading. */
final class CommitProbe {
  private static final AtomicLong BALANCES = new AtomicLong(1_000_000_000);
  private static final long PAUSE_MILLIS = 20;

  private record Awaited(String text, CompletableFuture<Long> seenAt) {}

  private final Pgbench database;
  private volatile @Nullable Awaited awaited;

  /** It reads until the stream ends. */
  CommitProbe(Pgbench database, Reader stream) {
    this.database = database;
    var reader = new Thread(() -> read(stream), "probe");
    reader.setDaemon(true);
    reader.start();
  }

  double millis() throws Exception {
    long balance = BALANCES.incrementAndGet();
    var next = new Awaited(String.valueOf(balance), new CompletableFuture<>());
    awaited = next;
    long start = database.commitBalance(balance);
    return (next.seenAt().get(5, TimeUnit.MINUTES) - start) / 1e6;
  }

  /** One probe's time, and when it began, as a share of the run. */
  record Sample(double share, double millis) {}

  /** What one run of pgbench gave. */
  record Samples(double rate, List<Sample> all) {
    double percentile(double from, double to, int percent) {
      double[] times =
          all.stream()
              .filter(each -> each.share() >= from && each.share() < to)
              .mapToDouble(Sample::millis)
              .sorted()
              .toArray();
      return times.length == 0 ? Double.NaN : times[(times.length - 1) * percent / 100];
    }

    double percentile(int percent) {
      return percentile(0, 1, percent);
    }
  }

  /** Probes again and again while pgbench runs. */
  Samples under(Pgbench.Load load, int seconds) throws Exception {
    var run = new FutureTask<>(() -> database.run(load, seconds));
    new Thread(run, "pgbench").start();
    List<Sample> samples = new ArrayList<>();
    for (long start = System.nanoTime(); !run.isDone(); Thread.sleep(PAUSE_MILLIS)) {
      samples.add(new Sample((System.nanoTime() - start) / 1e9 / seconds, millis()));
    }
    return new Samples(run.get(), samples);
  }

  private void read(Reader stream) {
    var buffer = new char[1 << 16];
    String tail = "";
    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        long now = System.nanoTime();
        String text = tail + new String(buffer, 0, count);
        Awaited next = awaited;
        if (next != null && text.contains(next.text())) {
          next.seenAt().complete(now);
        }
        tail = text.substring(Math.max(0, text.length() - 10));
      }
    } catch (IOException ended) {
      // Its process has been stopped.
    }
  }
}
