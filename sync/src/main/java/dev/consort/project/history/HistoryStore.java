package dev.consort.project.history;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.Transaction;
import dev.consort.project.Tag;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.folder.HistoryLimits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the history, in one transaction. It holds only what leads back from the stored sources, so
 * the first version costs nothing, and each later one what its change costs.
 *
 * <pre>
 * 3 "draft" ◄── bridge ── 40 "v1" ◄── bridge ── 97 ◄─ 98 ◄─ 99 ◄─ 100, the stored rows
 * </pre>
 */
public final class HistoryStore {
  private static final String ENTRIES = "history/";
  private static final int FOLD_BYTES = 256_000;

  /** Only a piece that takes such a share of the limit may have a table of its own. */
  private static final int MOST_OWN_TABLES = 128;

  /** The limits may be passed by a little, so that one write in many drops a batch of links. */
  private static final long MOST_SLACK_BYTES = 1 << 20;

  private static final long MOST_SLACK_SECONDS = 3600;
  private static final int SLACK_SHARE = 10;

  private final Catalog catalog;
  private final Transaction transaction;
  private final HistoryLimits limits;
  private HistoryHead head;

  /** One that drops nothing. */
  public HistoryStore(Catalog catalog) {
    this(catalog, new HistoryLimits(Duration.ofSeconds(Long.MAX_VALUE / 2), Long.MAX_VALUE));
  }

  public HistoryStore(Catalog catalog, HistoryLimits limits) {
    this.limits = limits;
    this.catalog = catalog;
    this.transaction = catalog.transaction();
    this.head = head(catalog);
  }

  /** Where versions were made without history, it begins anew at the catalog's. */
  static HistoryHead head(Catalog catalog) {
    String stored = catalog.transaction().entry(HistoryHead.KEY);
    HistoryHead head = stored.isEmpty() ? null : HistoryHead.parse(stored);
    if (head != null && head.latest == catalog.state().version()) {
      return head;
    }
    long second =
        catalog.latest().map(last -> Instant.parse(last.time()).getEpochSecond()).orElse(0L);
    HistoryHead fresh = HistoryHead.startingAt(catalog.state().version(), second);
    fresh.lastSerial = head == null ? 0 : head.lastSerial;
    return fresh;
  }

  /** Whether a link would be dropped as soon as it was made, and no other is there to drop. */
  public static boolean keepsNothing(Catalog catalog, HistoryLimits limits) {
    if (limits.bytes() > 0) {
      return false;
    }
    String stored = catalog.transaction().entry(HistoryHead.KEY);
    HistoryHead head = stored.isEmpty() ? null : HistoryHead.parse(stored);
    return head == null || (head.tags == 0 && head.oldest == head.latest);
  }

  /**
   * Keeps a change, for the next link.
   *
   * @param change a table of rows whose tallies are their weights
   * @param atHand the same rows, each with its weight after its values, or none
   */
  public SourceDelta keep(
      String source,
      String heir,
      List<Type> types,
      List<Boolean> nullable,
      Table change,
      List<@Nullable Object[]> atHand) {
    OptionalLong fileBytes = transaction.fileBytes(change);
    boolean isSized = fileBytes.isPresent() && transaction.count(change) > SourceDelta.MOST_ROWS;
    List<@Nullable Object[]> sample = isSized ? List.of() : sample(change, types, atHand);
    if (!isSized && SourceDelta.fitInLink(sample, types.size())) {
      return new SourceDelta(source, heir, types, sample, List.of());
    }
    long rows = transaction.count(change);
    long bytes =
        isSized
            ? fileBytes.getAsLong()
            : rows * SourceDelta.bytes(sample, types.size()) / sample.size();
    var piece = new Piece(++head.lastSerial, types, nullable, rows, bytes);
    store(piece, change);
    return new SourceDelta(source, heir, types, List.of(), List.of(piece));
  }

  /** One row more than a link holds, or all. */
  private List<@Nullable Object[]> sample(
      Table change, List<Type> types, List<@Nullable Object[]> atHand) {
    int most = SourceDelta.MOST_ROWS + 1;
    List<@Nullable Object[]> sample =
        new ArrayList<>(atHand.subList(0, Math.min(atHand.size(), most)));
    if (sample.isEmpty()) {
      transaction.read(
          new Query.Limited(Query.talliedRowsOf(change, types), most),
          row -> sample.add(row.clone()));
    }
    return sample;
  }

  private void store(Piece piece, Table change) {
    var tables = new HistoryTables(transaction);
    boolean lasts = piece.bytes() <= limits.bytes();
    if (lasts
        && piece.bytes() >= limits.bytes() / MOST_OWN_TABLES
        && tables.tryShare(piece, change)) {
      return;
    }
    tables.require(piece);
    // One that does not last expires in this very write, and only a tag's bridge would read it.
    if (lasts || head.tags > 0) {
      tables.add(piece, change);
    }
  }

  /** Links the catalog's version with the next, and drops what the limits no longer cover. */
  public void add(State next, long second, List<SourceDelta> deltas, List<TextPatch> patches) {
    // Versions are found by their times, so a clock that is set back must not disorder them.
    Moment to = Moment.of(next, Math.max(second, head.latestSecond));
    if (head.latest > 0) {
      Link link = new Link(Moment.of(catalog.state(), head.latestSecond), to, deltas, patches);
      add(link);
    } else {
      head = HistoryHead.startingAt(to.version(), to.second());
    }
    save();
  }

  /** Names a version, which the caller has found to be there. */
  public void tag(Tag tag, ProgramContext context) {
    Tags.add(transaction, tag, context);
    head.tags++;
    save();
  }

  /** Removes a tag, and all that was kept for it alone. */
  public void untag(Tag tag) {
    Tags.remove(transaction, tag);
    head.tags--;
    Bridging bridging = bridging();
    Timeline.bridges(transaction).forEach(bridging::reopen);
    bridging.finish();
    save();
  }

  /** Forgets every version before the catalog's, and these tags, which are all that those have. */
  public void erase(List<Tag> tags) {
    tags.forEach(tag -> Tags.remove(transaction, tag));
    new HistoryTables(transaction).dropAll();
    Map<String, String> removed = new HashMap<>();
    transaction.entries(ENTRIES).keySet().stream()
        .filter(key -> !Tags.owns(key))
        .forEach(key -> removed.put(key, ""));
    transaction.store(removed);
    HistoryHead fresh = HistoryHead.startingAt(head.latest, head.latestSecond);
    fresh.tags = head.tags - tags.size();
    head = fresh;
    transaction.store(Map.of(HistoryHead.KEY, head.text()));
  }

  private void add(Link link) {
    String text = link.json();
    Moment to = link.to();
    head.supersededAt = head.oldest == head.latest ? to.second() : head.supersededAt;
    head.latest = to.version();
    head.latestSecond = to.second();
    head.bytes += link.bytes(text.length());
    head.recentBytes += text.length();
    long age = limits.age().toSeconds();
    boolean expires =
        head.bytes > limits.bytes()
            || head.supersededAt
                < to.second() - age - Math.min(age / SLACK_SHARE, MOST_SLACK_SECONDS);
    if (!expires && !isFoldDue()) {
      catalog.recordEntry(LinkLog.key(to.version()), text);
      return;
    }
    transaction.store(Map.of(LinkLog.key(to.version()), text));
    if (expires) {
      expire(
          to.second() - age,
          limits.bytes() - Math.min(limits.bytes() / SLACK_SHARE, MOST_SLACK_BYTES));
    }
    if (isFoldDue()) {
      new LinkLog(transaction, head).fold();
    }
  }

  private boolean isFoldDue() {
    return head.latest - head.folded >= LinkLog.MOST_RECENT || head.recentBytes >= FOLD_BYTES;
  }

  private void expire(long earliestSecond, long keptBytes) {
    Bridging bridging = bridging();
    if (head.tags > 0) {
      Timeline.bridges(transaction).stream()
          .reduce((earlier, later) -> later)
          .ifPresent(bridging::reopen);
    }
    LinkLog links = new LinkLog(transaction, head);
    long[] oldest = {head.oldest};
    links.after(
        head.oldest,
        (link, length) -> {
          head.supersededAt = link.to().second();
          if (head.bytes <= keptBytes && head.supersededAt >= earliestSecond) {
            return false;
          }
          head.bytes -= link.bytes(length);
          oldest[0] = link.to().version();
          bridging.add(link);
          return true;
        });
    bridging.finish();
    links.dropThrough(oldest[0]);
    head.oldest = oldest[0];
  }

  private Bridging bridging() {
    Set<Long> tagged = new HashSet<>();
    if (head.tags > 0) {
      Tags.all(transaction).forEach(tag -> tagged.add(tag.version()));
    }
    return new Bridging(this, transaction, tagged);
  }

  private void save() {
    catalog.recordEntry(HistoryHead.KEY, head.text());
  }
}
