package dev.consort.project.exchange;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.engine.duckdb.ParquetOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A folder that is deleted, with all in it, when it is closed. */
public final class Workspace implements AutoCloseable {
  private final Path path;
  private @Nullable ParquetOutput parquet;

  Workspace(Path path) {
    this.path = path;
  }

  public static Workspace temporary() {
    try {
      return new Workspace(Files.createTempDirectory("consort-exchange"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path path() {
    return path;
  }

  ParquetOutput parquet() {
    if (parquet == null) {
      parquet = new ParquetOutput(path.resolve("spill"));
    }
    return parquet;
  }

  @Override
  public void close() {
    if (parquet != null) {
      parquet.close();
    }
    if (Files.exists(path)) {
      try {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
