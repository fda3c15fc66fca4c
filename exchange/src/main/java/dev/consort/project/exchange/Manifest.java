package dev.consort.project.exchange;

import dev.consort.algebra.Digests;
import dev.consort.project.catalog.StoredJson;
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
import org.jspecify.annotations.Nullable;

/**
 * What one publication holds, and where to find whatever it does not repeat.
 *
 * @param previous the SHA-256 of the manifest before, or the empty text
 * @param attempt a random text by which a publisher that was cut off knows its own work
 * @param programIn the publication that holds the program
 * @param derivedFrom the publications behind what it shares, or null if its release did not say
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
    List<File> files,
    @Nullable List<Input> derivedFrom) {
  static final int FORMAT = 1;
  static final String NAME = "manifest.json";
  static final String CHECKSUM = "manifest.sha256";
  static final String PROGRAM = "program.txt";

  String json() {
    return StoredJson.write(
        StoredJson.object(
            "format",
            format,
            "peer",
            peer,
            "number",
            number,
            "previous",
            previous,
            "attempt",
            attempt,
            "time",
            time,
            "programIn",
            programIn,
            "sources",
            sources.stream().map(Source::tree).toList(),
            "files",
            files.stream().map(File::tree).toList(),
            "derivedFrom",
            Objects.requireNonNull(derivedFrom).stream().map(Input::tree).toList()));
  }

  static Manifest of(StoredJson json) {
    return new Manifest(
        json.integer("format"),
        json.text("peer"),
        json.number("number"),
        json.text("previous"),
        json.text("attempt"),
        json.text("time"),
        json.number("programIn"),
        json.get("sources").list(Source::of),
        json.get("files").list(File::read),
        json.has("derivedFrom") ? json.get("derivedFrom").list(Input::of) : null);
  }

  /** A publication that its author had in use, with the SHA-256 of its manifest. */
  record Input(String peer, long number, String manifest) {
    private Object tree() {
      return StoredJson.object("peer", peer, "number", number, "manifest", manifest);
    }

    private static Input of(StoredJson json) {
      return new Input(json.text("peer"), json.number("number"), json.text("manifest"));
    }
  }

  /**
   * A shared source, as of this publication.
   *
   * @param since the publication after which its changes form an unbroken chain
   * @param snapshotIn the last publication that holds all its rows
   * @param changedSinceSnapshot the rows inserted and deleted after that
   */
  record Source(String name, long rows, long since, long snapshotIn, long changedSinceSnapshot) {
    private Object tree() {
      return StoredJson.object(
          "name",
          name,
          "rows",
          rows,
          "since",
          since,
          "snapshotIn",
          snapshotIn,
          "changedSinceSnapshot",
          changedSinceSnapshot);
    }

    private static Source of(StoredJson json) {
      return new Source(
          json.text("name"),
          json.number("rows"),
          json.number("since"),
          json.number("snapshotIn"),
          json.number("changedSinceSnapshot"));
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
    private Object tree() {
      return StoredJson.object("name", name, "bytes", bytes, "sha256", sha256, "rows", rows);
    }

    private static File read(StoredJson json) {
      return new File(
          json.text("name"), json.number("bytes"), json.text("sha256"), json.number("rows"));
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
