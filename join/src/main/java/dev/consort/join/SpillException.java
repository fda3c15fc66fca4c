package dev.consort.join;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The disk could not take or give back the rows that do not fit in memory. */
public final class SpillException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SpillException(Path folder, IOException cause) {
    super("cannot spill rows to " + folder + ": " + reason(cause), cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such folder";
    }
    return cause instanceof AccessDeniedException ? "permission denied" : "" + cause.getMessage();
  }
}
