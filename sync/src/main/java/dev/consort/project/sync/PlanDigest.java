package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;

/**
 * Names what a reader of a plan agrees to: the step from one program to another, and how many rows
 * each file brings and takes. It leaves out tables and kept rows, or no plan beside a busy
 * application would last until it was read.
 */
final class PlanDigest {
  private PlanDigest() {}

  /** Of an update whose sources have been read, to the program with this digest. */
  static String of(Update update, String programDigest) {
    StringBuilder agreed = new StringBuilder(update.catalog().state().programDigest());
    agreed.append(' ').append(programDigest);
    Program program = update.program();
    for (Relation relation : program.relations()) {
      if (program.feed(relation) instanceof SourceFeed.External feed
          && feed.kind() == SourceFeed.Kind.FILES) {
        Delta delta = update.situation().delta(program.sourceNode(relation));
        agreed.append(" +").append(delta.inserted()).append(" -").append(delta.deleted());
      }
    }
    return Digests.of(agreed.toString());
  }
}
