package dev.consort.cli.terminal;

import java.io.InputStream;
import java.nio.file.Path;

/** The process for which a server is running a command. */
public interface Caller {
  /** Whether it has been interrupted, or has otherwise gone. */
  boolean hasLeft();

  /** Reads a file as that process sees it. */
  InputStream open(Path path);
}
