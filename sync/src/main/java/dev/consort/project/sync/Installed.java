package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.List;

/**
 * The catalog's note of something that the project may have put beside users' tables. It is
 * committed before that is made and dropped after that is, so that no crash leaves anything that
 * the project does not know of.
 */
sealed interface Installed permits InstalledCapture, InstalledSlot {
  /** The node of the source that it was made for. */
  String source();

  /** A URL without passwords, or the empty text for the project's database. */
  String database();

  /** Where the source was declared. */
  Place place();

  /** What it is, as a plural for messages. */
  String kind();

  boolean isUnusedBy(Program program);

  void record(Transaction transaction);

  void forget(Transaction transaction);

  default boolean isOf(String sourceName) {
    return source().equals(Relation.nodeOf(sourceName));
  }

  static List<Installed> all(Transaction transaction) {
    List<Installed> all = new ArrayList<>(InstalledCapture.all(transaction));
    all.addAll(InstalledSlot.all(transaction));
    return all;
  }

  /** Whether {@code sync --drop} may name this source, to leave what was made for it there. */
  static boolean exists(Transaction transaction, String source) {
    return all(transaction).stream().anyMatch(each -> each.isOf(source));
  }
}
