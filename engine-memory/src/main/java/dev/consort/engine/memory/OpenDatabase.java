package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.engine.Transaction;
import dev.consort.engine.memory.disk.DatabaseFiles;
import dev.consort.engine.memory.disk.DiskProblems;
import dev.consort.engine.memory.disk.FolderLock;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.steps.StepMachine;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.TableSpace;
import dev.consort.engine.memory.tables.TextCollection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** A database's latest version, its files, and the snapshots that are open. */
final class OpenDatabase implements AutoCloseable {
  private final Path folder;
  private final DatabaseFiles files;
  private final boolean writes;
  private final AtomicBoolean isWriting = new AtomicBoolean();
  private final WantedIndexes wanted = new WantedIndexes();

  /** How many snapshots are open at each stamp. */
  private final NavigableMap<Long, Integer> readers = new TreeMap<>();

  private @Nullable FolderLock lock;
  private volatile Committed latest;
  private volatile boolean isAbandoned;
  private boolean isRetired;
  private @Nullable StepMachine writer;

  /** The size of the dictionary at which to ask again whether its texts are in use. */
  private long textsDueAt;

  private OpenDatabase(
      Path folder, FolderLock lock, DatabaseFiles files, boolean writes, Committed latest) {
    this.folder = folder;
    this.lock = lock;
    this.files = files;
    this.writes = writes;
    this.latest = latest;
  }

  static OpenDatabase open(Path folder, boolean writes) {
    DatabaseFiles files = new DatabaseFiles(folder);
    FolderLock lock = null;
    OpenDatabase opened = null;
    try {
      DatabaseFiles.create(folder);
      lock = FolderLock.claim(folder, writes);
      opened = new OpenDatabase(folder, lock, files, writes, files.open());
      if (writes) {
        files.removeOtherGenerations();
      }
      return opened;
    } catch (IOException e) {
      throw DiskProblems.failed("open", folder, e);
    } finally {
      if (opened == null) {
        files.close();
        DatabaseFiles.closeQuietly(lock);
      }
    }
  }

  /** Gives up on rows that could not be rolled back. The files still hold the last version. */
  void abandon() {
    isAbandoned = true;
  }

  boolean isAbandoned() {
    return isAbandoned;
  }

  boolean writes() {
    return writes;
  }

  synchronized Transaction read() {
    long stamp = latest.stamp();
    readers.merge(stamp, 1, Integer::sum);
    return new ReadingTransaction(latest, folder, () -> endRead(stamp), this::index);
  }

  /** Builds an index for readers now or, if a write is under way, at its end. */
  private void index(Table table, IndexKey key) {
    synchronized (wanted) {
      wanted.add(table, key);
      if (!isWriting.get()) {
        wanted.build(latest, this::oldestReader);
      }
    }
  }

  /** Waits for an index that a reader is building. */
  private boolean tryStartWriting() {
    synchronized (wanted) {
      return !isWriting.getAndSet(true);
    }
  }

  private synchronized void endRead(long stamp) {
    readers.computeIfPresent(stamp, (unused, count) -> count == 1 ? null : count - 1);
    closeFilesIfUnused();
  }

  private synchronized long oldestReader() {
    return readers.isEmpty() ? latest.stamp() : readers.firstKey();
  }

  Transaction write() {
    if (!tryStartWriting()) {
      throw DiskProblems.busy(folder);
    }
    if (latest.dictionary().bytes() >= textsDueAt) {
      DatabaseFiles.ifPossible(this::collectTexts);
    }
    if (writer == null) {
      writer = new StepMachine(TableSpace.ofWriter(latest));
    }
    long oldest = oldestReader();
    files.release(oldest);
    writer.space().begin(oldest);
    return new WritingTransaction(writer, this);
  }

  /** The version is on disk before any reader can see it. */
  void commit(TableSpace space, Map<String, String> changed, PSortedMap<String, String> entries) {
    space.tidy();
    Committed next = space.next(entries);
    files.commit(space, changed, next);
    space.commit(next);
    latest = next;
  }

  void endWrite() {
    synchronized (wanted) {
      wanted.build(latest, this::oldestReader);
      isWriting.set(false);
    }
  }

  private void collectTexts() {
    textsDueAt = TextCollection.dueAt(latest, files.usedTextBytes());
    if (latest.dictionary().bytes() < textsDueAt) {
      return;
    }
    files.noteUsedText(latest.dictionary().bytes());
    textsDueAt = 0;
    TextCollection collection = new TextCollection(latest);
    if (collection.isWorthwhile()) {
      renumber(collection);
    }
  }

  /** Leaves the files with the living rows alone, and the texts that those use. */
  void scrub() {
    if (!tryStartWriting()) {
      throw DiskProblems.busy(folder);
    }
    try {
      MemoryTransaction.guarded(() -> renumber(new TextCollection(latest)));
    } finally {
      endWrite();
    }
  }

  private void renumber(TextCollection collection) {
    Committed renumbered = collection.renumbered();
    files.noteUsedText(renumbered.dictionary().bytes());
    files.checkpoint(renumbered);
    latest = renumbered;
    writer = null;
  }

  /** Lets another claim the folder. Its open snapshots go on, and the last one closes its files. */
  synchronized void retire() {
    unlock();
    isRetired = true;
    closeFilesIfUnused();
  }

  private void closeFilesIfUnused() {
    if (isRetired && readers.isEmpty()) {
      files.close();
    }
  }

  private void unlock() {
    DatabaseFiles.closeQuietly(lock);
    lock = null;
  }

  @Override
  public void close() {
    if (writes && !isAbandoned && tryStartWriting() && files.isSlowToOpen(latest)) {
      DatabaseFiles.ifPossible(() -> files.checkpoint(latest));
    }
    files.close();
    unlock();
  }
}
