package dev.consort.project.pool;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.catalog.RecordJson;
import java.util.Optional;

/** What an item on the shelf holds. */
sealed interface Note permits Entry, Difference {
  /** JSON names a sealed type's case only below the top. */
  record Written(Note note) {}

  default String text() {
    return RecordJson.write(new Written(this));
  }

  static Optional<Note> parse(String text) {
    try {
      return Optional.ofNullable(RecordJson.read(text, Written.class).note());
    } catch (ConsortException damaged) {
      return Optional.empty();
    }
  }
}
