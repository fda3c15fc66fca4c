package dev.consort.project.history;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The unbroken chain of links from the oldest version that is kept to the latest. A write sets one
 * entry of a ring in the catalog. Before the ring is full its entries are folded into one row of a
 * table, so that the catalog, which some engines read or write whole, stays small.
 */
final class LinkLog {
  static final String TABLE = "#history";
  static final int MOST_RECENT = 128;
  private static final String RECENT = "history/link/";

  /** The last version that a block leads to, when that was made, and its links, one a line. */
  private static final List<Type> BLOCK = List.of(Type.INT, Type.INT, Type.TEXT);

  private static final int BLOCKS_AT_ONCE = 16;

  /** Is given each link, and the length of its text. */
  @FunctionalInterface
  interface Visitor {
    /** Returns whether to go on. */
    boolean visit(Link link, int length);
  }

  private record Block(long last, long second) {}

  private final Transaction transaction;
  private final HistoryTables tables;
  private final HistoryHead head;

  LinkLog(Transaction transaction, HistoryHead head) {
    this.transaction = transaction;
    this.tables = new HistoryTables(transaction);
    this.head = head;
  }

  /** Of the link that leads to a version, while that is recent. */
  static String key(long version) {
    return RECENT + version % MOST_RECENT;
  }

  /** Visits the links after a version, oldest first. The visitor may use the transaction. */
  void after(long version, Visitor visitor) {
    List<Block> blocks =
        version >= head.folded
            ? List.of()
            : blocks().stream().filter(block -> block.last() > version).toList();
    for (int first = 0; first < blocks.size(); first += BLOCKS_AT_ONCE) {
      Block last = blocks.get(Math.min(first + BLOCKS_AT_ONCE, blocks.size()) - 1);
      if (!visit(lines(blocks.get(first), last), version, visitor)) {
        return;
      }
    }
    visit(recent().values(), version, visitor);
  }

  /** A version from which to look for the one that was the latest at a time. */
  long before(long second) {
    return blocks().stream()
        .filter(block -> block.second() <= second)
        .mapToLong(Block::last)
        .max()
        .orElse(head.oldest);
  }

  void fold() {
    SortedMap<Long, String> recent = recent();
    if (!recent.isEmpty()) {
      tables.require(TABLE, BLOCK);
      addBlock(List.copyOf(recent.values()));
    }
    head.folded = head.latest;
    head.recentBytes = 0;
  }

  /** Removes the links that lead to a version or to earlier ones. */
  void dropThrough(long version) {
    List<Block> blocks = blocks();
    List<Long> dropped = new ArrayList<>();
    List<String> rest = List.of();
    for (Block block : blocks) {
      dropped.add(block.last());
      if (block.last() >= version) {
        List<String> lines = lines(block, block);
        rest =
            lines.subList((int) Math.max(0, lines.size() - (block.last() - version)), lines.size());
        break;
      }
    }
    if (!dropped.isEmpty()) {
      tables.remove(TABLE, 0, dropped);
    }
    if (!rest.isEmpty()) {
      addBlock(rest);
    }
    if (version > head.folded) {
      recent().headMap(version + 1).values().forEach(line -> head.recentBytes -= line.length());
      head.folded = version;
    }
    // The ring also has links that have been folded.
    Map<String, String> removed = new HashMap<>();
    for (long old = Math.max(head.oldest, head.latest - MOST_RECENT) + 1; old <= version; old++) {
      removed.put(key(old), "");
    }
    transaction.store(removed);
  }

  private static boolean visit(Collection<String> lines, long version, Visitor visitor) {
    for (String line : lines) {
      Link link = Link.parse(line);
      if (link.to().version() > version && !visitor.visit(link, line.length())) {
        return false;
      }
    }
    return true;
  }

  private SortedMap<Long, String> recent() {
    SortedMap<Long, String> links = new TreeMap<>();
    Map<String, String> ring = transaction.entries(RECENT);
    for (long version = head.folded + 1; version <= head.latest; version++) {
      links.put(version, Objects.requireNonNull(ring.get(key(version))));
    }
    return links;
  }

  private void addBlock(List<String> lines) {
    Moment last = Link.parse(lines.get(lines.size() - 1)).to();
    transaction.load(
        Table.rows(TABLE),
        BLOCK,
        sink ->
            sink.accept(new Object[] {last.version(), last.second(), String.join("\n", lines)}));
  }

  private List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    if (head.folded > head.oldest) {
      transaction.read(
          new Query.Sorted(Query.rowsOf(Table.rows(TABLE), BLOCK.subList(0, 2))),
          row ->
              blocks.add(
                  new Block(
                      (Long) Objects.requireNonNull(row[0]),
                      (Long) Objects.requireNonNull(row[1]))));
    }
    return blocks;
  }

  private List<String> lines(Block first, Block last) {
    Expr number = new Expr.Field(0, 0, Type.INT);
    Term chosen =
        Term.copying(Atom.scan(TABLE), BLOCK)
            .where(Expr.test(Function.GREATER, number, Expr.of(first.last() - 1)))
            .where(Expr.test(Function.LESS, number, Expr.of(last.last() + 1)));
    List<String> lines = new ArrayList<>();
    transaction.read(
        new Query.Sorted(Query.copies(BLOCK, List.of(chosen))),
        row -> String.valueOf(row[2]).lines().forEach(lines::add));
    return lines;
  }
}
