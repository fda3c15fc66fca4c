package dev.consort.server.changes;

import dev.consort.server.http.EventId;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The diffs of the latest versions, with no gap between them, up to a size. */
final class RecentDiffs {
  private final long capacity;
  private final NavigableMap<Long, Diff> diffs = new TreeMap<>();
  private long bytes;

  RecentDiffs(long capacity) {
    this.capacity = capacity;
  }

  /** Makes a version the latest. If it does not follow the last one, all others are forgotten. */
  synchronized void add(Diff diff, boolean forgetsOthers) {
    if (!diff.previous().equals(latest()) || forgetsOthers) {
      diffs.clear();
      bytes = 0;
    }
    diffs.put(diff.id().number(), diff);
    bytes += diff.bytes();
    while (bytes > capacity && diffs.size() > 1) {
      bytes -= diffs.pollFirstEntry().getValue().bytes();
    }
  }

  synchronized EventId latest() {
    return diffs.isEmpty() ? EventId.START : diffs.lastEntry().getValue().id();
  }

  /** The earliest version from which a subscriber can go on. */
  synchronized long earliestPosition() {
    return diffs.isEmpty() ? 0 : Math.max(0, diffs.firstKey() - 1);
  }

  synchronized Optional<Diff> after(EventId position) {
    return Optional.ofNullable(diffs.get(position.number() + 1))
        .filter(next -> next.previous().equals(position));
  }

  /** Whether a subscriber can go on from here. */
  synchronized boolean holds(EventId position) {
    return position.equals(latest()) || after(position).isPresent();
  }
}
