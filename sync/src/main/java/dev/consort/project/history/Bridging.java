package dev.consort.project.history;

import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes in the links that are being dropped, oldest first, and keeps just their sum from each
 * tagged version to the next version that stays. So a tag costs the net change since, and no copy.
 */
final class Bridging {
  static final String BRIDGE = "history/bridge/";
  private static final int MOST_PIECES = 64;

  private final HistoryStore store;
  private final Transaction transaction;
  private final Set<Long> tagged;
  private final Set<Piece> unused = new LinkedHashSet<>();
  private Trails trails;
  private @Nullable Moment from;
  private @Nullable Moment to;

  Bridging(HistoryStore store, Transaction transaction, Set<Long> tagged) {
    this.store = store;
    this.transaction = transaction;
    this.tagged = tagged;
    this.trails = new Trails(transaction);
  }

  /** Takes in a bridge that is stored. */
  void reopen(Link bridge) {
    transaction.store(Map.of(BRIDGE + bridge.from().version(), ""));
    add(bridge);
  }

  void add(Link link) {
    if (tagged.contains(link.from().version())) {
      closeBridge();
      from = link.from();
    }
    unused.addAll(link.pieces());
    if (from != null) {
      trails.add(link);
      to = link.to();
    }
  }

  void finish() {
    closeBridge();
    new HistoryTables(transaction).remove(unused);
  }

  private void closeBridge() {
    if (from != null && to != null) {
      // A tag has its own copy of the text, so a bridge needs no patches.
      Link bridge = new Link(from, to, trails.all().stream().map(this::summed).toList(), List.of());
      bridge.pieces().forEach(unused::remove);
      transaction.store(Map.of(BRIDGE + from.version(), bridge.json()));
      trails = new Trails(transaction);
    }
  }

  /** Pieces are added up only once they have doubled, so each row is copied but a few times. */
  private SourceDelta summed(Trail trail) {
    List<Piece> pieces = trail.pieces();
    boolean staysApart =
        pieces.isEmpty()
            || (pieces.size() < MOST_PIECES
                && pieces.stream().mapToLong(Piece::rows).sum() < 2 * pieces.get(0).rows());
    Optional<List<@Nullable Object[]>> few = trail.fewRows().filter(rows -> staysApart);
    if (few.isPresent()) {
      return new SourceDelta(trail.source(), trail.heir(), trail.types(), few.get(), pieces);
    }
    SourceDelta added =
        store.keep(
            trail.source(),
            trail.heir(),
            trail.types(),
            trail.nullable(),
            trail.sum(staysApart ? List.of() : pieces),
            List.of());
    List<Piece> all = new ArrayList<>(staysApart ? pieces : List.of());
    all.addAll(added.pieces());
    return new SourceDelta(trail.source(), trail.heir(), trail.types(), added.rows(), all);
  }
}
