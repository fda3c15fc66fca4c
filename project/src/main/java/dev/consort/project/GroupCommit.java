package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.project.Submission.Kind;
import dev.consort.project.Submission.Outcome;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.submissions.Group;
import dev.consort.project.submissions.Interference;
import dev.consort.project.submissions.Pending;
import dev.consort.project.submissions.Receipts;
import dev.consort.project.sync.KeptChanges;
import dev.consort.project.sync.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Applies many callers' changes in few versions. Each submission fares as it would have if they had
 * all been applied one by one, in some order. For one thread at a time.
 *
 * <p>Submissions share a version only where a {@link Group} can tell that none of them needs
 * another in order to succeed. A group that fails is halved until the fault is one submission's.
 */
public final class GroupCommit {
  private static final Set<Category> NOBODYS_FAULT = Set.of(Category.DATABASE, Category.BUSY);
  private static final int RECEIPTS_KEPT = 10_000;
  private static final int KEYS_KEPT = 100_000;

  private final Store store;
  private final WriteOptions options;
  private final Receipts receipts = new Receipts(RECEIPTS_KEPT, KEYS_KEPT);
  private final Interference interference = new Interference();

  GroupCommit(Store store, WriteOptions options) {
    this.options = options;
    this.store = store;
    // The embedded database reopens for its first write, which readers under way would not survive.
    // An outdated one is also built again here, before anyone reads it.
    store.beginChange().close();
  }

  /** Completes every submission's outcome. */
  public void commit(List<Submission> submissions) {
    commitAll(submissions.stream().map(Pending::new).toList());
  }

  private void commitAll(List<Pending> all) {
    for (List<Pending> waiting = all;
        !waiting.isEmpty();
        waiting = waiting.stream().filter(Pending::isWaiting).toList()) {
      new Attempt(waiting).run();
    }
  }

  /** One transaction, which settles at least the first of the submissions. */
  private final class Attempt {
    private final List<Pending> waiting;
    private final List<Pending> members = new ArrayList<>();
    private final List<Submission.Key> keys = new ArrayList<>();
    private boolean mayHaveCommitted;
    private boolean isNewVersion;

    Attempt(List<Pending> waiting) {
      this.waiting = waiting;
    }

    void run() {
      try {
        Report report = write();
        members.forEach(member -> member.settle(new Outcome(Kind.APPLIED, report)));
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
        if (members.size() > 1 && !mayHaveCommitted && isSomeonesFault(failure)) {
          commitAll(members.subList(0, members.size() / 2));
          commitAll(members.subList(members.size() / 2, members.size()));
        } else {
          (members.isEmpty() ? waiting : members).forEach(each -> each.fail(failure));
        }
      }
    }

    private Report write() {
      try (Store.Turn unused = store.takeTurn()) {
        Report report = store.attempting(this::commitGroup);
        if (!isNewVersion && !keys.isEmpty()) {
          // A write that changes no row is undone, so its receipt needs a transaction of its own.
          store.writing(
              catalog -> {
                receipts.record(catalog, keys, report);
                catalog.commit();
                return report;
              });
        }
        receipts.committed(report);
        return report;
      }
    }

    private Report commitGroup() {
      try (Store.OpenWrite write = store.beginChange()) {
        long start = System.nanoTime();
        Catalog catalog = write.catalog();
        admit(catalog);
        KeptChanges kept = new KeptChanges(write.updates().begin(catalog, options));
        members.forEach(member -> member.changes(catalog.program(), kept::add));
        Update update = kept.derive();
        isNewVersion = update.isNewVersion();
        if (isNewVersion && !keys.isEmpty()) {
          receipts.record(catalog, keys, update.report((System.nanoTime() - start) / 1_000_000));
        }
        mayHaveCommitted = true;
        return write.commit("apply", update);
      }
    }

    /** Answers the submissions that were applied before, and chooses the group from the rest. */
    private void admit(Catalog catalog) {
      receipts.begin();
      members.clear();
      keys.clear();
      Group group = new Group(catalog.requireSynced().program(), interference);
      for (Pending pending : waiting) {
        Optional<Outcome> earlier = pending.key().flatMap(key -> receipts.find(catalog, key));
        if (earlier.isPresent()) {
          pending.settle(earlier.get());
        } else if (pending.read(catalog.program()) && group.admit(pending)) {
          members.add(pending);
          pending.key().ifPresent(keys::add);
        }
      }
    }
  }

  private static boolean isSomeonesFault(Throwable failure) {
    return !(failure instanceof ConsortException refused
        && NOBODYS_FAULT.contains(refused.problems().get(0).category()));
  }
}
