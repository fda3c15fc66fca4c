package dev.consort.cli.terminal;

import java.io.InputStream;
import java.nio.file.Path;

/** The process for which a server is running a command. */
public interface Caller {
  /** Reads a file as that process sees it. */
  InputStream open(Path path);
}
