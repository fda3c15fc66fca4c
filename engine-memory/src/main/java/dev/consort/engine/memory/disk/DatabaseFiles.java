package dev.consort.engine.memory.disk;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.memory.rows.ByteWriting;
import dev.consort.engine.memory.rows.Cores;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.StoredRows;
import dev.consort.engine.memory.tables.TableSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's folder. Generation <i>n</i> is the files <i>n</i>{@code .checkpoint} and
 * <i>n</i>{@code .log}. The next takes over at the moment that its checkpoint gets its name.
 */
public final class DatabaseFiles implements AutoCloseable {
  private static final String CHECKPOINT = ".checkpoint";
  private static final String LOG = ".log";
  private static final String UNFINISHED = ".part";

  /** A log may grow as large as its checkpoint, within these bounds. */
  private static final long LEAST_LOG = 4L << 20;

  private static final long MOST_LOG = 1L << 28;

  /** A log that a new process replays without anyone's noticing. */
  private static final long SHORT_LOG = 1L << 15;

  private final Path folder;
  private final ByteWriting record = new ByteWriting();

  /** Earlier checkpoints that old snapshots may read, by the stamp that ended each. */
  private final NavigableMap<Long, BlockFile> superseded = new TreeMap<>();

  private long generation;
  private @Nullable BlockFile checkpoint;
  private @Nullable CommitLog log;
  private long checkpointBytes;
  private long usedTextBytes;

  public DatabaseFiles(Path folder) {
    this.folder = folder;
  }

  /** Gives the latest version. Its rows are read as they are needed. */
  public Committed open() throws IOException {
    List<String> names = names().orElseThrow(() -> new IOException("its folder cannot be listed"));
    for (String name : names) {
      generation = Math.max(generation, name.endsWith(CHECKPOINT) ? generationOf(name) : 0);
    }
    for (String name : names) {
      // Only a checkpoint that was being written leaves a log without one, and that is empty.
      if (name.endsWith(LOG)
          && generationOf(name) > generation
          && (sizeOf(name) > 0 || (generation == 0 && !names.contains("1" + UNFINISHED)))) {
        throw DiskProblems.missing(file(generationOf(name), CHECKPOINT));
      }
    }
    if (generation == 0) {
      return Committed.empty();
    }
    checkpoint = BlockFile.open(file(generation, CHECKPOINT));
    checkpointBytes = checkpoint.length();
    Checkpoint saved = Checkpoint.open(checkpoint);
    checkpoint.opened();
    usedTextBytes = saved.usedTextBytes();
    log = new CommitLog(file(generation, LOG), saved.salt());
    return log.replay(saved.version());
  }

  /** How much of the dictionary was in use when that was last found out. */
  public long usedTextBytes() {
    return usedTextBytes;
  }

  public void noteUsedText(long bytes) {
    usedTextBytes = bytes;
  }

  /** Makes a transaction durable: by a record or, if the log would be too long, by a checkpoint. */
  public void commit(TableSpace space, Map<String, String> entries, Committed next) {
    long most = Math.min(MOST_LOG, Math.max(LEAST_LOG, checkpointBytes));
    long estimate = CommitRecord.estimate(space);
    if (log == null || log.size() + 2 * estimate > most) {
      usedTextBytes = space.base().texts() == 0 ? next.dictionary().bytes() : usedTextBytes;
      space.catchUpIndexes();
      checkpoint(next);
      return;
    }
    ByteWriting out = estimate > LEAST_LOG ? new ByteWriting() : record;
    if (!space.hasIndexesBehind()) {
      append(log, out, space, entries);
      return;
    }
    CommitLog open = log;
    List<Runnable> both =
        List.of(() -> append(open, out, space, entries), () -> ifPossible(space::catchUpIndexes));
    Cores.each(both.size(), part -> both.get(part).run());
  }

  private static void append(
      CommitLog log, ByteWriting out, TableSpace space, Map<String, String> entries) {
    out.clear();
    out.extend(CommitLog.HEADER);
    CommitRecord.write(space, entries, out);
    log.append(out, space.stamp());
  }

  /** Whether a checkpoint now would spare the next process more than a few milliseconds. */
  public boolean isSlowToOpen(Committed latest) {
    long unsaved = log == null ? 0 : log.size();
    for (StoredRows rows : latest.tables().values()) {
      unsaved += rows.store().indexes().unsavedRows();
    }
    return unsaved > Math.max(SHORT_LOG, checkpointBytes / 2048);
  }

  /** Starts a new generation with a version that the stores hold now. */
  public void checkpoint(Committed version) {
    Path draft = file(generation + 1, UNFINISHED);
    Path named = file(generation + 1, CHECKPOINT);
    long salt = ThreadLocalRandom.current().nextLong();
    BlockFile written;
    try (BlockFileWriter out = new BlockFileWriter(draft)) {
      new Checkpoint(version, salt, usedTextBytes).save(out);
      out.finish(true);
      Files.write(file(generation + 1, LOG), new byte[0]);
      syncFolder(folder);
      Files.move(draft, named, StandardCopyOption.ATOMIC_MOVE);
      syncFolder(folder);
      checkpointBytes = Files.size(named);
      written = out.adopt(named);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      removeOtherGenerations();
      if (e instanceof UncheckedIOException unchecked) {
        throw DiskProblems.failed("write", draft, Objects.requireNonNull(unchecked.getCause()));
      } else if (e instanceof IOException failure) {
        throw DiskProblems.failed("write", draft, failure);
      }
      throw e instanceof OutOfMemoryError full ? Heap.full(full) : (RuntimeException) e;
    }
    closeQuietly(log);
    if (checkpoint != null) {
      closeQuietly(superseded.put(version.stamp(), checkpoint));
    }
    checkpoint = written;
    log = new CommitLog(file(++generation, LOG), salt);
    removeOtherGenerations();
    version.tables().forEach((table, rows) -> rows.store().rest(!table.isRows()));
  }

  /** Closes the checkpoints that no snapshot from this stamp on can need. */
  public void release(long oldestReader) {
    while (!superseded.isEmpty() && superseded.firstKey() <= oldestReader) {
      closeQuietly(superseded.pollFirstEntry().getValue());
    }
  }

  /** Only for the writer. Checkpoints go first, so that none is ever left without its log. */
  public void removeOtherGenerations() {
    List<String> names = names().orElse(List.of());
    for (String ending : List.of(CHECKPOINT, LOG, UNFINISHED)) {
      for (String name : names) {
        if (name.endsWith(ending) && generationOf(name) != generation) {
          // One that stays, as an open file does on Windows, is tried again next time.
          folder.resolve(name).toFile().delete();
        }
      }
    }
  }

  /** Creates a folder and those above it, so that they outlast a loss of power. */
  public static void create(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = Objects.requireNonNull(folder.getParent());
      create(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }

  private static void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder, and needs no such flush.
    if (java.io.File.separatorChar == '/') {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  private Optional<List<String>> names() {
    return Optional.ofNullable(folder.toFile().list())
        .map(all -> Stream.of(all).filter(name -> name.matches("[0-9]{1,18}[.][a-z]+")).toList());
  }

  private long sizeOf(String name) throws IOException {
    return Files.size(folder.resolve(name));
  }

  private static long generationOf(String name) {
    return Long.parseLong(name.substring(0, name.indexOf('.')));
  }

  private Path file(long number, String ending) {
    return folder.resolve(number + ending);
  }

  /** Upkeep that fails, as on a full disk, leaves all as it was and is tried another time. */
  public static void ifPossible(Runnable upkeep) {
    try {
      upkeep.run();
    } catch (ConsortException | OutOfMemoryError postponed) {
      return;
    }
  }

  /** All that was written is on disk already, so a failure to close loses nothing. */
  public static void closeQuietly(@Nullable AutoCloseable file) {
    try {
      if (file != null) {
        file.close();
      }
    } catch (Exception harmless) {
      return;
    }
  }

  @Override
  public void close() {
    release(Long.MAX_VALUE);
    closeQuietly(log);
    closeQuietly(checkpoint);
  }
}
