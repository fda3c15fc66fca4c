package dev.consort.server.watching;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.Health;
import dev.consort.project.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Writes a line with the time when something stalls, when its cause changes, and when it recovers.
 */
public final class StallLog implements Consumer<Health> {
  private final BiConsumer<String, List<Problem>> log;
  private Health last = Health.OK;

  /** {@code log} is given each line, and the problems to show below it, if any. */
  public StallLog(BiConsumer<String, List<Problem>> log) {
    this.log = log;
  }

  @Override
  public void accept(Health now) {
    Map<String, Status.Stalled> recovered = new LinkedHashMap<>();
    last.stalled().forEach(each -> recovered.put(each.name(), each));
    Set<List<Problem>> shown = new HashSet<>();
    for (Status.Stalled stalled : now.stalled()) {
      Status.Stalled old = recovered.remove(stalled.name());
      boolean isItsOwn = stalled.waitsFor().isEmpty();
      if (old == null || (isItsOwn && !old.cause().equals(stalled.cause()))) {
        write(
            "stalled: `%s` stays at version %s: %s"
                .formatted(stalled.name(), stalled.version(), stalled.reason()),
            isItsOwn && shown.add(stalled.cause()) ? stalled.cause() : List.of());
      }
    }
    recovered
        .keySet()
        .forEach(name -> write("recovered: `" + name + "` is no longer stalled", List.of()));
    tell(
        last.fileFailure(),
        now.fileFailure(),
        "the saved files cannot be synced",
        "the saved files are synced");
    tell(
        last.outage(),
        now.outage(),
        "the project's database cannot be read",
        "the project's database is back");
    last = now;
  }

  /** The watcher prints these problems itself. */
  private void tell(List<Problem> before, List<Problem> now, String failing, String mended) {
    if (before.isEmpty() != now.isEmpty()) {
      write(now.isEmpty() ? "recovered: " + mended : "stalled: " + failing, List.of());
    }
  }

  private void write(String line, List<Problem> problems) {
    log.accept(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line, problems);
  }
}
