package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Situation;
import dev.consort.project.catalog.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an edit does to the tables that were there: it renames some, and sets aside those that are
 * gone or have other types. A rewriting may still read those, and a relation's stay for the diff.
 */
final class Retirement {
  private final Update update;
  private final Program before;
  private final List<Relation> relations = new ArrayList<>();
  private final Map<String, String> renamed = new TreeMap<>();
  private final List<Step> clearing = new ArrayList<>();

  Retirement(Update update) {
    this.update = update;
    this.before = update.catalog().program();
  }

  /** The former relations whose rows the diff shows as deleted. */
  List<Relation> relations() {
    return relations;
  }

  /** The new name of each relation that has one. */
  Map<String, String> renamed() {
    return renamed;
  }

  void retireReplaced() {
    Program program = update.program();
    Situation situation = update.situation();
    if (update.mode() == Update.Mode.RUN) {
      differing(before, program).forEach(update.transaction()::conceal);
    }
    rename();
    Map<String, Node> nodes = program.nodes();
    for (Node old :
        situation.storedStrata().stream()
            .<Node>flatMap(stratum -> stratum.nodes().stream())
            .toList()) {
      Node now = nodes.get(old.name());
      if (now == null || !situation.keepsShape(now)) {
        retire(old.name());
      }
      if (now == null) {
        situation.recordRemoval(old.name());
      }
      Feed feed = program.feeds().get(old.name());
      if (old instanceof Node.Source
          && !(feed instanceof Feed.External || feed instanceof Feed.Written)) {
        update.catalog().forgetParts(old.name());
      }
    }
  }

  /** Drops the hidden nodes that were set aside, once nothing is left to compute from them. */
  void clearHidden() {
    update.alter(clearing);
  }

  /** Gives the new and altered relations their public names. */
  void exposeReplacements() {
    differing(update.program(), before).forEach(update.transaction()::expose);
  }

  /** Drops what only the last version's diff needed. */
  void dropLastDiff() {
    State last = update.catalog().state();
    Set<String> retiredAgain = relations.stream().map(Relation::node).collect(Collectors.toSet());
    Stream<Table> changes =
        last.changed().stream()
            .filter(node -> !update.situation().hasChange(node))
            .map(Table::change);
    Stream<Table> rows =
        last.retired().stream()
            .map(Relation::node)
            .filter(node -> !retiredAgain.contains(node))
            .map(Table::retired);
    update.alter(Stream.concat(changes, rows).<Step>map(Step.Drop::new).toList());
  }

  private void rename() {
    update.alter(update.renaming().steps());
    update.renaming().names().forEach(this::rename);
  }

  private void rename(String old, String now) {
    if (before.feeds().containsKey(old)) {
      update.catalog().moveParts(old, now);
    }
    Optional<Relation> relation = before.relation(old);
    if (relation.isPresent()) {
      relations.add(relation.get());
      renamed.put(old, now);
    }
  }

  private void retire(String node) {
    before
        .relation(node)
        .ifPresentOrElse(relations::add, () -> clearing.add(new Step.Drop(Table.retired(node))));
    update.alter(
        List.of(
            new Step.Replace(Table.retired(node), Table.rows(node)),
            new Step.Drop(Table.change(node))));
  }

  /** One program's relations that the other lacks, or shows otherwise. */
  private static Stream<Relation> differing(Program one, Program other) {
    return one.relations().stream()
        .filter(
            relation ->
                other
                    .relation(relation.name())
                    .filter(twin -> looksLike(relation, twin))
                    .isEmpty());
  }

  private static boolean looksLike(Relation relation, Relation twin) {
    return twin.name().equals(relation.name())
        && twin.columns().equals(relation.columns())
        && twin.storedTypes().equals(relation.storedTypes());
  }
}
