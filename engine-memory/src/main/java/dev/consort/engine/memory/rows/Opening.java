package dev.consort.engine.memory.rows;

/** The other end of a {@link Saving}. */
public interface Opening {
  ByteReading contents();

  SavedBlocks blocks();
}
