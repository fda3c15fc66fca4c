package dev.consort.engine.memory.rows;

/** The pages of one array as they were saved, to be read when they are first needed. */
public interface SavedBlocks {
  /** Fails, naming the file, if the block is damaged. */
  byte[] read(int block);
}
