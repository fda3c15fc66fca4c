package dev.consort.project.pool;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.catalog.CacheJson;
import dev.consort.project.catalog.LoweringNumber;
import java.util.Optional;

/** What an item on the shelf holds. */
sealed interface Note permits Entry, Difference {
  /** JSON names a sealed type's case only below the top. */
  record Written(int lowering, Note note) {}

  default String text() {
    return CacheJson.write(new Written(LoweringNumber.CURRENT, this));
  }

  static Optional<Note> parse(String text) {
    try {
      return Optional.of(CacheJson.read(text, Written.class))
          .filter(written -> written.lowering() == LoweringNumber.CURRENT)
          .map(Written::note);
    } catch (ConsortException damaged) {
      return Optional.empty();
    }
  }
}
