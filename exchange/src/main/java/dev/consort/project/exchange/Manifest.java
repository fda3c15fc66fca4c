package dev.consort.project.exchange;

import dev.consort.algebra.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one publication holds, and where to find whatever it does not repeat.
 *
 * @param previous the SHA-256 of the manifest before, or the empty text
 * @param attempt a random text by which a publisher that was cut off knows its own work
 * @param programIn the publication that holds the program
 */
record Manifest(
    int format,
    String peer,
    long number,
    String previous,
    String attempt,
    String time,
    long programIn,
    List<Source> sources,
    List<File> files) {
  static final int FORMAT = 1;
  static final String NAME = "manifest.json";
  static final String CHECKSUM = "manifest.sha256";
  static final String PROGRAM = "program.txt";

  Manifest {
    Stream.of(peer, previous, attempt, time).forEach(Objects::requireNonNull);
    sources = List.copyOf(sources);
    files = List.copyOf(files);
  }

  /**
   * A shared source, as of this publication.
   *
   * @param since the publication after which its changes form an unbroken chain
   * @param snapshotIn the last publication that holds all its rows
   * @param changedSinceSnapshot the rows inserted and deleted after that
   */
  record Source(String name, long rows, long since, long snapshotIn, long changedSinceSnapshot) {
    Source {
      Objects.requireNonNull(name);
    }

    static String changeFile(String name) {
      return name + ".change.parquet";
    }

    static String snapshotFile(String name) {
      return name + ".snapshot.parquet";
    }
  }

  /** One file, with the number of rows that it inserts or deletes. */
  record File(String name, long bytes, String sha256, long rows) {
    File {
      Stream.of(name, sha256).forEach(Objects::requireNonNull);
    }

    static File of(Path file, long rows) throws IOException {
      MessageDigest digest = Digests.sha256();
      try (InputStream bytes = new DigestInputStream(Files.newInputStream(file), digest)) {
        long size = bytes.transferTo(OutputStream.nullOutputStream());
        return new File(
            file.getFileName().toString(), size, HexFormat.of().formatHex(digest.digest()), rows);
      }
    }
  }

  Optional<Source> source(String name) {
    return sources.stream().filter(source -> source.name().equals(name)).findFirst();
  }

  Optional<File> file(String name) {
    return files.stream().filter(file -> file.name().equals(name)).findFirst();
  }
}
