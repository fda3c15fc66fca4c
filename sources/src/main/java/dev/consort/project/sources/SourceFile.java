package dev.consort.project.sources;

import dev.consort.formats.Input;
import java.nio.file.Path;

/** One file of a source, as it was when it was listed. */
public interface SourceFile {
  /** Its path from the project, with forward slashes. */
  String name();

  /** A cheap text that changes whenever the content does, or the empty text if there is none. */
  String stamp();

  /** The stamp, from a file that is cheaper to check against an earlier one. */
  default String stampSince(String earlier) {
    return stamp();
  }

  /** A text that depends on the content alone. */
  String digest();

  /** Where its bytes lie. */
  Path path();

  default Input input() {
    return Input.file(path(), name());
  }

  /** Runs a reader of {@link #path}, and fails if what it read may not be what was listed. */
  void whileUnchanged(Runnable reader);

  /** Removes any temporary copy. */
  default void release() {}
}
