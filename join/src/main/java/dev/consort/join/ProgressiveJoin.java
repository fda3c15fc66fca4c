package dev.consort.join;

import java.time.Duration;

/**
 * Joins two inputs as they arrive, giving every matching pair exactly once.
 *
 * <p>An arriving row is compared at once with the other side's rows in memory. Every earlier row
 * that it has then missed is on disk, in one append-only file. So the row notes that file's length
 * as its <em>debt</em>, and carries it wherever it goes. Each pair is thus the business of its
 * later row alone, and the order in which rows are flushed and debts are paid is free to choose.
 *
 * <pre>
 *   right file   r1 r2 r3 | r4 r5      l arrived when the file ended at the bar. It met r4 in
 *   l owes       [--------)            memory; r5 came later, and met l or owes it.
 * </pre>
 *
 * Debts are paid whenever both inputs stall, and the rest when both have ended. {@link
 * UnmatchedRows} adds what an outer join needs.
 */
public final class ProgressiveJoin {
  /** How long both inputs must be silent before disk work starts. */
  private static final Duration STALL = Duration.ofMillis(5);

  private static final Duration IDLE = Duration.ofMillis(250);

  /** A flush frees this fraction of memory, and a block of disk work may take as much. */
  private static final int FLUSHES_PER_MEMORY = 10;

  private final Feed feed;
  private final Results results;
  private final SpillSpace space;
  private final PartitionStore store;
  private final Policy policy;
  private final Prefetcher prefetcher;
  private final Matcher matcher;
  private final DiskWork diskWork;
  private final FinalPass finalPass;
  private final UnmatchedRows unmatched;
  private long leftRows;
  private long rightRows;

  private ProgressiveJoin(Feed feed, JoinOptions options, Results results, SpillSpace space) {
    this.feed = feed;
    this.results = results;
    this.space = space;
    store = new PartitionStore(options, space);
    policy = Policy.of(options, store);
    prefetcher = new Prefetcher(store);
    matcher = new Matcher(results, options.limit());
    var pacer = new Pacer(matcher, () -> !inputHasEnded() && feed.isReady(), this::checkpoint);
    diskWork =
        new DiskWork(
            store,
            matcher,
            pacer,
            Math.max(1, options.memoryRows() / FLUSHES_PER_MEMORY),
            Math.max(1, options.memoryBytes() / FLUSHES_PER_MEMORY));
    unmatched = new UnmatchedRows(options.kind(), store, space, matcher, pacer);
    finalPass = new FinalPass(options, space, matcher, pacer);
  }

  /**
   * Runs on this thread until both inputs have ended or the limit is reached. What the feed or the
   * results throw passes through, and however it ends, no spill file remains.
   *
   * @throws SpillException if the disk fails or fills
   */
  public static JoinProgress run(Feed feed, JoinOptions options, Results results) {
    return run(feed, options, results, SpillSpace::temporaryFile);
  }

  static JoinProgress run(
      Feed feed, JoinOptions options, Results results, SpillSpace.Opener opener) {
    try (var space = new SpillSpace(options.spillFolder(), opener)) {
      return new ProgressiveJoin(feed, options, results, space).toEnd();
    }
  }

  private JoinProgress toEnd() {
    try {
      followInput();
      payAllDebts();
    } catch (Matcher.LimitReached enough) {
      // The debts that remain are results that nobody wants.
    }
    checkpoint();
    return progress();
  }

  private void followInput() {
    Duration patience = STALL;
    while (!inputHasEnded()) {
      Batch batch = feed.next(patience);
      if (batch != null) {
        receive(batch);
        patience = STALL;
      } else {
        patience = workOnDisk() ? Duration.ZERO : IDLE;
      }
      checkpoint();
    }
  }

  private void receive(Batch batch) {
    Side side = batch.side;
    leftRows += side == Side.LEFT ? batch.records : 0;
    rightRows += side == Side.RIGHT ? batch.records : 0;
    unmatched.receive(batch);
    // With one side ended and nothing on disk, no row is stored again, and so none is flushed.
    if (!store.hasEnded(side.other()) || space.written() > 0) {
      policy.observe(side, batch.rows);
    }
    JoinRow ahead = batch.rows.cursor();
    JoinRow row = batch.rows.cursor();
    for (int window = Prefetcher.WINDOW; window == Prefetcher.WINDOW; ) {
      window = prefetcher.prefetch(side, ahead);
      for (int i = 0; i < window && row.next(); i++) {
        receive(side, row, i);
      }
    }
    if (batch.last) {
      store.end(side);
      store.parts().stream().filter(part -> part.side != side).forEach(unmatched::sweep);
    }
  }

  private void receive(Side side, JoinRow row, int inWindow) {
    PartitionSide part = store.partOf(side, row.hash());
    RowTable others = store.opposite(part).memory;
    matcher.matchAll(side, row, others, prefetcher.newest(inWindow, row, others));
    store.charge(part, row);
    unmatched.giveIfCertain(side, row);
    if (store.isNeeded(part, row)) {
      while (!store.hasRoomFor(1, RowTable.footprint(row))) {
        flush();
      }
      store.add(part, row);
    }
  }

  private void flush() {
    prefetcher.forget();
    policy.flush(Math.max(1, store.rowsInMemory() / FLUSHES_PER_MEMORY));
  }

  /** Does one piece of work, and says whether there was any. */
  private boolean workOnDisk() {
    DiskWork.Task task = diskWork.best(policy::worksOn);
    task = task == null ? unmatched.task() : task;
    if (task == null) {
      return false;
    }
    if (diskWork.hasRoomFor(task)) {
      run(task);
    } else {
      flush();
    }
    return true;
  }

  private void run(DiskWork.Task task) {
    diskWork.run(task);
    if (task.kind() == DiskWork.Kind.MEMORY_WITH_DISK) {
      unmatched.sweep(task.debtors());
    }
  }

  private void payAllDebts() {
    DiskWork.Task task;
    while ((task = diskWork.best(kind -> kind == DiskWork.Kind.MEMORY_WITH_DISK)) != null) {
      run(task);
    }
    store.clearMemory();
    for (PartitionSide part : store.parts()) {
      if (part.hasInterruptedBlock()) {
        diskWork.run(new DiskWork.Task(DiskWork.Kind.DISK_WITH_DISK, part));
      }
      finalPass.settle(part, store.opposite(part));
    }
  }

  private boolean inputHasEnded() {
    return store.hasEnded(Side.LEFT) && store.hasEnded(Side.RIGHT);
  }

  private void checkpoint() {
    results.checkpoint(progress());
  }

  private JoinProgress progress() {
    return new JoinProgress(leftRows, rightRows, matcher.count(), space.written());
  }
}
