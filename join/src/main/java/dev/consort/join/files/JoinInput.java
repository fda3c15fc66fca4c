package dev.consort.join.files;

import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import java.util.List;

/** One side of a join, and the names of its key columns. */
public record JoinInput(Input input, ReadOptions options, List<String> keys, KeyNumbers numbers) {
  public JoinInput {
    keys = List.copyOf(keys);
  }

  public JoinInput(Input input, ReadOptions options, List<String> keys) {
    this(input, options, keys, KeyNumbers.PLAIN);
  }
}
