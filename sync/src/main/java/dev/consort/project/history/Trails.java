package dev.consort.project.history;

import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Follows every source through a run of links, oldest first. */
public final class Trails {
  private final Transaction transaction;
  private final Map<String, Trail> bySource = new TreeMap<>();
  private final Map<String, Trail> byHeir = new HashMap<>();

  public Trails(Transaction transaction) {
    this.transaction = transaction;
  }

  /** There is none for a source that has gone on unchanged. */
  public Optional<Trail> of(String source) {
    return Optional.ofNullable(bySource.get(source));
  }

  public Collection<Trail> all() {
    return bySource.values();
  }

  /** Forgets the changes of all other sources. */
  public void keepOnly(Predicate<String> sources) {
    bySource.keySet().removeIf(sources.negate());
  }

  void add(Link link) {
    // Two sources may swap names, so all are found before any moves.
    List<Trail> moved = new ArrayList<>();
    for (SourceDelta delta : link.deltas()) {
      Trail trail = byHeir.remove(delta.source());
      if (trail == null && !bySource.containsKey(delta.source())) {
        trail = new Trail(transaction, delta.source(), delta.types());
        bySource.put(delta.source(), trail);
      }
      if (trail != null) {
        trail.add(delta);
        moved.add(trail);
      }
    }
    moved.forEach(trail -> byHeir.put(trail.heir(), trail));
  }
}
