package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Matching;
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

  static void load(
      Update update,
      Map<String, ? extends PublishedRows> news,
      ToLongFunction<String> numberBefore) {
    for (Relation source : update.program().relations()) {
      String peer = Relation.peerOf(source.node());
      PublishedRows history = news.get(peer);
      if (history != null && update.program().feed(source) instanceof Feed.Published) {
        update.options().progress().accept("pulling " + source.name());
        new PeerSources(update, source, history)
            .load(numberBefore.applyAsLong(peer), "publication " + history.latest());
      }
    }
  }

  private void load(long had, String reason) {
    boolean isStored =
        update.situation().keepsShape(node)
            && update.catalog().program().feeds().containsKey(node.name());
    if (isStored && history.continues(name, had)) {
      stage(sink -> history.readChanges(name, had, node.types(), sink));
      applyChange(reason);
    } else {
      stage(sink -> history.readWhole(name, node.types(), sink));
      update.compute(
          Table.fresh(node.name()), new WeightedLines(staged, node.types()).sum(Query.Form.COPIES));
      requireRows(update.transaction().count(Table.fresh(node.name())));
      update.installFresh(node, nulls.columns(), reason);
    }
  }

  private void applyChange(String reason) {
    Table change = Table.change(node.name());
    update.compute(change, new WeightedLines(staged, node.types()).sum(Query.Form.NET));
    Delta delta = update.transaction().measure(change);
    update.recordLoad(node, delta, nulls.columns(), reason);
    requireRows(update.situation().rows(node.name()));
    Matching matching =
        new Matching(node.types(), update.situation().statistics(node.name()).nullable());
    update.alter(
        List.of(
            new Step.Apply(Table.rows(node.name()), change, node.types(), matching.between(0, 1))));
    if (delta.deleted() > 0) {
      requireRows(update.transaction().count(Table.rows(node.name())));
    }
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

  /** A change that deletes what was never there leaves more rows than it claims. */
  private void requireRows(long rows) {
    if (rows != history.rows(name)) {
      throw history.damaged(
          history.latest(),
          "its changes to `" + name + "` do not add up to the rows that it says there are");
    }
  }
}
