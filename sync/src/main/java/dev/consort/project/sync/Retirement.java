package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.planner.Situation;
import dev.consort.project.catalog.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
  private final List<Step> moves = new ArrayList<>();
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

  /** Decides what becomes of each table. None is touched until {@link #moveTables}. */
  void plan() {
    Program program = update.program();
    Situation situation = update.situation();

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
      SourceFeed feed = program.feeds().get(old.name());
      if (old instanceof Node.Source
          && !(feed instanceof SourceFeed.External || feed instanceof SourceFeed.Written)) {
        update.catalog().forgetParts(old.name());
      }
    }
  }

  void moveTables() {
    if (update.isProgramEdited()) {
      update.recording().beforeEdit();
      differing(before, update.program()).forEach(update.transaction()::conceal);
      update.run(moves);
    }
  }

  /** Drops the hidden nodes that were set aside, once nothing is left to compute from them. */
  void clearHidden() {
    update.run(clearing);
  }

  /** Gives the new and altered relations their public names. */
  void exposeReplacements() {
    differing(update.program(), before).forEach(update.transaction()::expose);
  }

  /** Drops what only the last version's diff needed. */
  void dropLastDiff() {
    State.Footprint last = update.catalog().state().footprint();
    for (String node : last.changed()) {
      if (!update.situation().hasChange(node)) {
        update.run(update.outline().droppingChange(node));
      }
    }
    for (Relation old : last.retired()) {
      if (relations.stream().noneMatch(again -> again.node().equals(old.node()))) {
        update.run(List.of(new Step.Drop(Table.retired(old.node()))));
      }
    }
  }

  private void rename() {
    moves.addAll(update.renaming().steps());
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
    moves.add(new Step.Replace(Table.retired(node), Table.rows(node)));
    moves.add(new Step.Drop(Table.change(node)));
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
