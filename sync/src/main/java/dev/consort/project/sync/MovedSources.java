package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.planner.Situation;
import dev.consort.project.catalog.Catalog;
import java.util.List;

/**
 * A source's first decision moves its rows to a hidden node, and forgetting its last moves them
 * back. A command that must not reload the files copies the rows across.
 */
final class MovedSources {
  private MovedSources() {}

  static void carryOver(Update update) {
    Catalog catalog = update.catalog();
    for (Relation source : update.program().relations()) {
      String from = catalog.program().sourceNode(source);
      String to = update.program().sourceNode(source);
      if (!from.equals(to) && update.program().feed(source) instanceof SourceFeed.External) {
        Node node = update.node(to);
        update.compute(Table.fresh(to), Query.rowsOf(Table.rows(from), PartLoader.numbered(node)));
        update.recording().knowsCopy(from, to);
        List<Boolean> nullable = update.situation().storedStatistics(from).orElseThrow().nullable();
        catalog.parts(from).ifPresent(parts -> catalog.recordParts(to, parts));
        update.sources().replace(node, nullable, "decisions changed");
      }
    }
  }

  /**
   * Spares a source's first decision a rebuild of the source and a comparison of all its rows. Its
   * table stays, with the column of part numbers that a bag never reads.
   */
  static void recordCopies(Update update) {
    Situation situation = update.situation();
    for (Relation source : update.program().relations()) {
      if (update.node(update.program().sourceNode(source)) instanceof Node.Source copy
          && situation.isCreated(copy.name())
          && situation.stored(source.node()).orElse(null) instanceof Node.Source original
          && situation.keepsShape(update.node(source.node()))
          && !copy.name().equals(original.name())) {
        situation.recordCopy(original, copy);
      }
    }
  }
}
