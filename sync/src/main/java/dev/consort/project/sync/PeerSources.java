package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in the rows of peers' new publications. Every value is checked like any other input. */
final class PeerSources {
  private final Update update;
  private final Relation source;
  private final PublishedRows history;
  private final Node node;
  private final String name;
  private final Table staged;
  private final NullsSeen nulls;

  private PeerSources(Update update, Relation source, PublishedRows history) {
    this.update = update;
    this.source = source;
    this.history = history;
    this.node = update.node(update.program().sourceNode(source));
    this.name = source.node().substring(source.node().indexOf('.') + 1);
    this.staged = new Table(node.name(), "staged");
    this.nulls = new NullsSeen(node.types().size());
  }

  /** Gives the sources that lose rows, which must be {@linkplain #check checked} once stored. */
  static List<PeerSources> load(
      Update update,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore) {
    List<PeerSources> losing = new ArrayList<>();
    for (Relation source : update.program().relations()) {
      String peer = Relation.peerOf(source.node());
      PublishedRows history = news.get(peer);
      if (history != null && update.program().feed(source) instanceof SourceFeed.Published) {
        update.options().progress().accept("pulling " + source.name());
        var each = new PeerSources(update, source, history);
        if (each.load(numberBefore.applyAsLong(peer), "publication " + history.latest())) {
          losing.add(each);
        }
      }
    }
    return losing;
  }

  /** A change that deletes what was never there leaves more rows than it claims. */
  void check() {
    requireRows(update.transaction().count(Table.rows(node.name())));
  }

  /** Says whether a change deletes rows. */
  private boolean load(long had, String reason) {
    boolean isStored =
        update.situation().keepsShape(node)
            && update.catalog().program().feeds().containsKey(node.name());
    var lines = new WeightedLines(staged, node.types());
    if (isStored && history.continues(name, had)) {
      stage(sink -> history.readChanges(name, had, node.types(), sink));
      Query change = lines.sum(Query.Form.NET);
      Delta delta = update.sources().add(node, change, nulls.columns(), reason);
      requireRows(update.situation().rows(node.name()));
      return delta.deleted() > 0;
    }
    stage(sink -> history.readWhole(name, node.types(), sink));
    update.compute(Table.fresh(node.name()), lines.sum(Query.Form.COPIES));
    requireRows(update.transaction().count(Table.fresh(node.name())));
    update.sources().replace(node, nulls.columns(), reason);
    return false;
  }

  private void stage(Consumer<Consumer<@Nullable Object[]>> rows) {
    update
        .transaction()
        .load(
            staged,
            Stream.concat(node.types().stream(), Stream.of(Type.INT)).toList(),
            sink ->
                rows.accept(
                    row -> {
                      for (int column = 0; column < node.types().size(); column++) {
                        row[column] = Values.fit(row[column], source, column, Place.NOWHERE);
                      }
                      nulls.look(row);
                      sink.accept(row);
                    }));
  }

  private void requireRows(long rows) {
    if (rows != history.rows(name)) {
      throw history.damaged(
          history.latest(),
          "its changes to `" + name + "` do not add up to the rows that it says there are");
    }
  }
}
