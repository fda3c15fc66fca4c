package dev.consort.project.pool;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.engine.Transaction;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.Statistics;
import dev.consort.planner.StratumPlan;
import dev.consort.planner.costs.Prices;
import dev.consort.planner.costs.Profiles;
import dev.consort.planner.edits.Rewriter;
import dev.consort.planner.edits.Searching;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Obtains a query's nodes, from the last one down, in tables that only this reader has. A node that
 * is in the pool is taken from there, and what it reads is never needed. Any other is planned as a
 * new definition would be, with the pool's entries among the stored results.
 */
final class QueryEvaluation {
  private static final int MOST_CANDIDATES = 16;

  /** A result that took this long is worth keeping however it was obtained. */
  private static final double SLOW_MILLIS = 50;

  /** Saving so few rows costs next to nothing. */
  private static final long FEW_ROWS = 10_000;

  private static final int BYTES_PER_VALUE = 4;

  private final Catalog catalog;
  private final Transaction transaction;
  private final Contents contents;
  private final String sql;
  private final boolean recycles;
  private final Situation situation;
  private final Profiles profiles;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Map<String, Long>> stamps = new HashMap<>();
  private final Map<String, Stage> stages = new LinkedHashMap<>();
  private boolean hasRecycled;

  /** Unless it {@code recycles}, it only adds what it computes to the pool. */
  QueryEvaluation(
      Catalog catalog, Contents contents, String sql, boolean recycles, Profiles profiles) {
    this.catalog = catalog;
    this.transaction = catalog.transaction();
    this.contents = contents;
    this.sql = sql;
    this.recycles = recycles;
    this.situation =
        new Situation(catalog.program().strata(), catalog.state().statistics(), Map.of());
    this.profiles = profiles;
  }

  /** Gives the table of the last node. */
  Table run(List<Node> written) {
    List<Node> named = Nodes.named(written);
    named.forEach(this::declare);
    Node last = named.get(named.size() - 1);
    obtain(last);
    return Table.rows(last.name());
  }

  List<Stage> stages() {
    return List.copyOf(stages.values());
  }

  /** Whether it has done anything that the query as written would not. */
  boolean hasRecycled() {
    return hasRecycled;
  }

  private void declare(Node node) {
    Map<String, Long> under = new TreeMap<>();
    for (String read : node.reads()) {
      if (stamps.containsKey(read)) {
        under.putAll(stamps.get(read));
      } else if (!read.equals(node.name())) {
        under.put(read, Objects.requireNonNull(catalog.state().stamps().get(read), read).now());
      }
    }
    nodes.put(node.name(), node);
    stamps.put(node.name(), under);
  }

  private void obtain(Node node) {
    if (stages.containsKey(node.name())) {
      return;
    }
    if (recycles && contents.find(node.name()).isPresent()) {
      recycle(node.name());
      return;
    }
    node.reads().stream()
        .filter(read -> nodes.containsKey(read) && !read.equals(node.name()))
        .map(nodes::get)
        .forEach(this::obtain);
    if (node instanceof Node.Distinct set && Nodes.isRecursive(set)) {
      // The pool brings only single nodes up to date, so it keeps no fixpoint.
      var planner = new Planner(catalog.traits(), Strategy.AUTO, fresh(), Optional.empty());
      compute(node, planner.plan(new Stratum.Fixpoint(List.of(set))), Stage.Way.COMPUTED);
      return;
    }
    StratumPlan plan = plan(node, candidates(node));
    if (node.reads().stream().noneMatch(nodes::containsKey)
        && readsLargestInput(node, plan)
        && widen(node, plan)) {
      if (stages.containsKey(node.name())) {
        return;
      }
      plan = plan(node, candidates(node));
    }
    double millis =
        compute(
            node, plan, plan.method() == Method.ADAPT ? Stage.Way.REWRITTEN : Stage.Way.COMPUTED);
    if (isWorthKeeping(node, plan, millis)) {
      keep(node, millis, 1);
    }
  }

  private List<Entry> candidates(Node node) {
    return contents.entries().stream()
        .filter(entry -> recycles && entry.isDirect())
        .filter(entry -> entry.node().reads().contains(largestInput(node)))
        .limit(MOST_CANDIDATES)
        .toList();
  }

  /** What is known so far, for one plan to add to. */
  private Situation fresh() {
    var fresh = new Situation(catalog.program().strata(), situation.allStatistics(), Map.of());
    fresh.recordStalled(catalog.state().stalls().nodes().keySet());
    return fresh;
  }

  private StratumPlan plan(Node node, List<Entry> candidates) {
    Situation known = fresh();
    List<Stratum> stored = new ArrayList<>(catalog.program().strata());
    for (Entry entry : candidates) {
      Node other = entry.node();
      stored.add(new Stratum.Single(other));
      // The changes that it has yet to take in may bring nulls.
      known.recordCreation(
          other.name(), entry.statistics().rows(), Collections.nCopies(other.types().size(), true));
    }
    Optional<Rewriter> rewriter =
        Optional.of(stored)
            .filter(unused -> readsRelation(node))
            .map(strata -> new Rewriter(strata, known, profiles, Searching.DEFAULT));
    return new Planner(catalog.traits(), Strategy.AUTO, known, rewriter)
        .plan(new Stratum.Single(node));
  }

  private boolean widen(Node node, StratumPlan asWritten) {
    Widening.Proposal proposal =
        new Widening(contents, situation, profiles).propose(node, candidates(node)).orElse(null);
    if (proposal == null || !recycles || stages.containsKey(proposal.summary().name())) {
      return false;
    }
    Node summary = proposal.summary();
    StratumPlan plan = plan(summary, List.of());
    if (!proposal.isWorth(
        plan.estimate().recomputeMillis(), asWritten.estimate().recomputeMillis())) {
      return false;
    }
    hasRecycled = true;
    declare(summary);
    proposal.replaced().forEach(contents::drop);
    double millis = compute(summary, plan, Stage.Way.WIDENED);
    keep(summary, millis, 1 + proposal.replaced().stream().mapToLong(Entry::uses).sum());
    return true;
  }

  /** Gives the time that it took. */
  private double compute(Node node, StratumPlan plan, Stage.Way way) {
    List<String> reads =
        new ArrayList<>(Nodes.isRecursive(node) ? node.reads() : Reads.of(plan.steps()));
    reads.remove(node.name());
    reads.stream()
        .filter(read -> !stages.containsKey(read) && contents.find(read).isPresent())
        .forEach(this::recycle);
    long start = System.nanoTime();
    transaction.run(plan.steps());
    record(node, way, reads, Objects.requireNonNull(plan.nullable().get(node.name())));
    return (System.nanoTime() - start) / 1e6;
  }

  private void recycle(String name) {
    hasRecycled = true;
    Slot<Entry> slot = contents.find(name).orElseThrow();
    Entry entry = slot.note().usedAt(contents.clock());
    slot.fetch(transaction, entry.statistics().rows());
    Node node = entry.node();
    if (contents.behind(entry) == 0) {
      slot.annotate(entry);
      record(node, Stage.Way.REUSED, List.of(), entry.statistics().nullable());
    } else {
      CatchUp done = CatchUp.run(entry, catalog, contents.history());
      record(node, done.way(), done.changed(), done.nullable());
      declare(node);
      contents.admit(entry.caughtUp(stampsOf(node), situation.statistics(name)));
    }
  }

  private void record(Node node, Stage.Way way, List<String> reads, List<Boolean> nullable) {
    long rows =
        way == Stage.Way.REUSED
            ? contents.find(node.name()).orElseThrow().note().statistics().rows()
            : transaction.count(Table.rows(node.name()));
    situation.recordCreation(node.name(), rows, nullable);
    List<String> shown = reads.stream().map(this::known).map(Nodes::shown).distinct().toList();
    stages.put(node.name(), new Stage(Nodes.shown(node), Nodes.kind(node), way, shown, rows));
  }

  /** A node of this query, of the program or of the pool. */
  private Node known(String name) {
    return Optional.ofNullable(nodes.get(name))
        .or(() -> situation.stored(name))
        .orElseGet(() -> contents.find(name).orElseThrow().note().node());
  }

  /** Neither what was cheap to derive, nor what costs about as much to save as to compute. */
  private boolean isWorthKeeping(Node node, StratumPlan plan, double millis) {
    long rows = situation.rows(node.name());
    boolean onlyFilters =
        node instanceof Node.Bag && node.input().stream().allMatch(it -> it.atoms().size() < 2);
    boolean didWork =
        millis >= SLOW_MILLIS
            || (!onlyFilters && readsRelation(node) && readsLargestInput(node, plan));
    return didWork
        && !stampsOf(node).isEmpty()
        && (rows <= FEW_ROWS || millis > 2 * new Prices(catalog.traits()).storing((double) rows));
  }

  private void keep(Node node, double millis, long uses) {
    Statistics statistics = situation.statistics(node.name());
    if (!node.types().contains(Type.INTERVAL)
        && contents.hasRoomFor(
            (double) statistics.rows() * node.types().size() * BYTES_PER_VALUE)) {
      String platform = Catalogs.platformOf(catalog.transaction(), List.of(node));
      contents.admit(
          new Entry(
              node, sql, platform, stampsOf(node), statistics, millis, uses, contents.clock()));
    }
  }

  private boolean readsRelation(Node node) {
    return !nodes.keySet().containsAll(node.reads());
  }

  private boolean readsLargestInput(Node node, StratumPlan plan) {
    return Reads.of(plan.steps()).contains(largestInput(node));
  }

  private String largestInput(Node node) {
    return node.reads().stream().max(Comparator.comparingLong(situation::rows)).orElse("");
  }

  private Map<String, Long> stampsOf(Node node) {
    return Objects.requireNonNull(stamps.get(node.name()));
  }
}
