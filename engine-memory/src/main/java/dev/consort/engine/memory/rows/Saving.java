package dev.consort.engine.memory.rows;

import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Where a checkpoint's parts go: pages into blocks, and what is known of them into its contents.
 */
public interface Saving {
  ByteWriting contents();

  /**
   * Saves an array's pages.
   *
   * @param pages gives each page's bytes, and may be called from several threads
   * @param saved is told where they are, once the checkpoint has taken effect
   */
  void blocks(int count, IntFunction<byte[]> pages, Consumer<SavedBlocks> saved);
}
