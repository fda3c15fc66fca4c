package dev.consort.project.sync;

import dev.consort.project.sources.TableSource;
import dev.consort.project.status.LastRead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a followed table's comparison in the status for a minute. Its next change may be read a
 * millisecond later, and nobody would otherwise see it.
 */
final class RecentComparisons {
  private static final long KEPT = TimeUnit.MINUTES.toNanos(1);

  private record Compared(String why, long at) {}

  private final Map<String, Compared> bySource = new HashMap<>();

  /** Call it when a server's own write has read these sources. */
  void remind(SourceReadings readings, List<TableSource> sources) {
    long now = System.nanoTime();
    bySource.values().removeIf(compared -> now - compared.at() > KEPT);
    for (TableSource source : sources) {
      String node = source.relation().node();
      LastRead read = readings.reads().get(node);
      Compared earlier = bySource.get(node);
      if (read != null && !read.comparedInFull().isEmpty()) {
        bySource.put(node, new Compared(read.comparedInFull(), now));
      } else if (read != null && earlier != null) {
        readings.comparedInFull(source.relation(), earlier.why());
      }
    }
  }
}
