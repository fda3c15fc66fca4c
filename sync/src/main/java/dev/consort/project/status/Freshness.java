package dev.consort.project.status;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.sources.TableSource;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * What this process knows of a project's freshness, beyond the catalog. A stream is read far more
 * often than that is worth storing, so the catalog follows only every few seconds. Any thread may
 * use it, and none waits.
 */
public final class Freshness {
  private static final long BUSY_SAVING_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Map<String, LastRead> reads = new ConcurrentHashMap<>();
  private final Map<String, Long> heldWal = new ConcurrentHashMap<>();
  private final Patience patience = new Patience();
  private final HealthWatch health = new HealthWatch();
  private final long idleSavingNanos;
  private volatile boolean hasUnsaved;
  private volatile long savedAt;

  /** {@code isShared} says whether others can read the database while this process has it open. */
  public Freshness(boolean isShared) {
    idleSavingNanos = TimeUnit.SECONDS.toNanos(isShared ? 5 : 60);
    savedAt = System.nanoTime() - idleSavingNanos;
  }

  /** Notes that a source's stored rows were still complete at some time. */
  public void confirm(Relation source, Instant asOf) {
    reads.computeIfPresent(
        source.node(), (node, last) -> asOf.isAfter(last.at()) ? last.at(asOf) : last);
    hasUnsaved = true;
  }

  /** Notes how much of its log a source's database keeps for the project. */
  public void holdsWal(Relation source, long bytes) {
    heldWal.put(source.node(), bytes);
    hasUnsaved = true;
  }

  /** As of this process's last write. */
  public boolean isStalled(Relation source) {
    return health.stalls().sources().containsKey(source.node());
  }

  public HealthWatch health() {
    return health;
  }

  /** Takes in what a write has read, once it has committed. */
  public void committed(Map<String, LastRead> read, boolean wasSaved) {
    if (!read.isEmpty()) {
      reads.putAll(read);
      hasUnsaved = true;
    }
    if (wasSaved) {
      hasUnsaved = false;
      savedAt = System.nanoTime();
    }
  }

  /** Whether the catalog has been behind for long enough to be worth a commit of its own. */
  public boolean needsSaving() {
    return hasUnsaved && isTimeToSave(false);
  }

  /** {@code isBusy} says that a commit is made in any case. */
  public boolean isTimeToSave(boolean isBusy) {
    return System.nanoTime() - savedAt >= (isBusy ? BUSY_SAVING_NANOS : idleSavingNanos);
  }

  public Patience patience() {
    return patience;
  }

  /** For each source of a program, the latest of what is stored, known here, and just read. */
  Map<String, LastRead> reads(Catalog catalog, Program program, Map<String, LastRead> justRead) {
    Map<String, LastRead> stored = LastRead.stored(catalog);
    Map<String, LastRead> latest = new TreeMap<>();
    for (Relation source : program.relations()) {
      if (program.feed(source) instanceof SourceFeed.External feed) {
        String node = source.node();
        LastRead saved = stored.getOrDefault(node, LastRead.NEVER);
        LastRead known = justRead.getOrDefault(node, reads.getOrDefault(node, LastRead.NEVER));
        LastRead read = saved.at().isAfter(known.at()) ? saved : known;
        boolean isReplicated = new TableSource(source, feed).isReplicated();
        latest.put(
            node,
            read.holding(isReplicated ? heldWal.getOrDefault(node, saved.heldWalBytes()) : -1));
      }
    }
    return latest;
  }
}
