package dev.consort.join;

import java.nio.file.Path;

/**
 * Which rows a join gives, and how it may use the machine.
 *
 * @param memoryRows the most rows held in memory
 * @param memoryBytes the most bytes that those rows may take, whatever their number
 * @param limit the number of results after which to stop
 */
public record JoinOptions(
    Algorithm algorithm,
    int memoryRows,
    long memoryBytes,
    long limit,
    Path spillFolder,
    JoinKind kind) {

  /** One partition may hold every row, and its array must still be able to double. */
  private static final long MAX_MEMORY_BYTES = 768 << 20;

  /** Arrays grow by doubling, so rows may briefly take three times their size. */
  private static final int HEAP_SHARES = 6;

  private static final int SMALLEST_ROW_BYTES = 64;

  public JoinOptions {
    if (memoryRows < 1 || memoryBytes < 1 || limit < 0) {
      throw new IllegalArgumentException("memory must be positive, and the limit not negative");
    }
    memoryBytes = Math.min(memoryBytes, MAX_MEMORY_BYTES);
  }

  /** For an inner join. */
  public JoinOptions(
      Algorithm algorithm, int memoryRows, long memoryBytes, long limit, Path spillFolder) {
    this(algorithm, memoryRows, memoryBytes, limit, spillFolder, JoinKind.INNER);
  }

  /** An inner join by RPJ, in a share of this JVM's heap, spilling to its temporary folder. */
  public static JoinOptions defaults() {
    long bytes = Math.min(Runtime.getRuntime().maxMemory() / HEAP_SHARES, MAX_MEMORY_BYTES);
    return new JoinOptions(
        Algorithm.RPJ,
        (int) (bytes / SMALLEST_ROW_BYTES),
        bytes,
        Long.MAX_VALUE,
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  public JoinOptions withAlgorithm(Algorithm algorithm) {
    return new JoinOptions(algorithm, memoryRows, memoryBytes, limit, spillFolder, kind);
  }

  public JoinOptions withMemoryRows(int memoryRows) {
    return new JoinOptions(algorithm, memoryRows, memoryBytes, limit, spillFolder, kind);
  }

  public JoinOptions withLimit(long limit) {
    return new JoinOptions(algorithm, memoryRows, memoryBytes, limit, spillFolder, kind);
  }

  public JoinOptions withSpillFolder(Path spillFolder) {
    return new JoinOptions(algorithm, memoryRows, memoryBytes, limit, spillFolder, kind);
  }

  public JoinOptions withKind(JoinKind kind) {
    return new JoinOptions(algorithm, memoryRows, memoryBytes, limit, spillFolder, kind);
  }
}
