package dev.consort.engine.spark.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file that its holder keeps rewriting, for stores that have no locks. Left alone, it lapses. */
final class Lease implements WriterLock {
  static final Duration TERM = Duration.ofMinutes(1);

  private final Warehouse warehouse;
  private final String location;
  private final String holder = UUID.randomUUID().toString();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            var thread = new Thread(task, "consort-lease");
            thread.setDaemon(true);
            return thread;
          });

  private Lease(Warehouse warehouse, String location) {
    this.warehouse = warehouse;
    this.location = location;
  }

  static Optional<WriterLock> take(Warehouse warehouse, String location, Duration term)
      throws IOException {
    FileSystem files = warehouse.files();
    var path = new Path(location);
    if (files.exists(path)) {
      if (files.getFileStatus(path).getModificationTime() + term.toMillis()
          > System.currentTimeMillis()) {
        return Optional.empty();
      }
      warehouse.delete(location);
    }
    var lease = new Lease(warehouse, location);
    try (OutputStream out = files.create(path, false)) {
      out.write(lease.holder.getBytes(UTF_8));
    } catch (FileAlreadyExistsException overtaken) {
      return Optional.empty();
    }
    long pause = term.toMillis() / 4;
    var unused =
        lease.clock.scheduleWithFixedDelay(lease::renew, pause, pause, TimeUnit.MILLISECONDS);
    return Optional.of(lease);
  }

  @Override
  public synchronized void close() throws IOException {
    clock.shutdown();
    if (isHeld()) {
      warehouse.delete(location);
    }
  }

  private synchronized void renew() {
    try {
      if (isHeld()) {
        warehouse.writeText(location, holder);
      }
    } catch (IOException missed) {
      // There are more turns before it lapses.
    }
  }

  private boolean isHeld() throws IOException {
    try {
      return warehouse.readText(location).equals(holder);
    } catch (FileNotFoundException gone) {
      return false;
    }
  }
}
