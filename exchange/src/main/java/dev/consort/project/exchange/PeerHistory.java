package dev.consort.project.exchange;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.duckdb.ParquetInput;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.sync.PublishedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One peer's publications, each checked against its checksums and against the one after it. */
public final class PeerHistory implements PublishedRows {
  private static final long MOST_MANIFEST_BYTES = 4 << 20;
  private static final long MOST_PROGRAM_BYTES = 16 << 20;
  private static final long MOST_FILE_BYTES = 64L << 30;
  private static final long MOST_ROWS = 1_000_000_000;
  private static final Pattern FORMAT =
      Pattern.compile("\\{\\s*\"format\"\\s*:\\s*([0-9]{1,9})\\s*,");

  private record Entry(Manifest manifest, String digest) {}

  private final Exchange exchange;
  private final String peer;
  private final Workspace workspace;
  private final long latest;

  /** From the latest backwards. */
  private final List<Entry> entries = new ArrayList<>();

  PeerHistory(Exchange exchange, String peer, Workspace workspace) {
    this(exchange, peer, workspace, exchange.latest(peer));
  }

  private PeerHistory(Exchange exchange, String peer, Workspace workspace, long latest) {
    this.exchange = exchange;
    this.peer = peer;
    this.workspace = workspace;
    this.latest = latest;
  }

  /** The same history as it was when a publication was the last, or before the first for 0. */
  PeerHistory upTo(long number) {
    if (number > latest) {
      throw Problem.of(
              Problem.Category.INPUT,
              peer
                  + " has no publication "
                  + number
                  + ": "
                  + (latest == 0 ? "the exchange holds none" : "the latest is " + latest))
          .exception();
    }
    return new PeerHistory(exchange, peer, workspace, number);
  }

  @Override
  public long latest() {
    return latest;
  }

  Manifest manifest(long number) {
    return entry(number).manifest();
  }

  String digest(long number) {
    return number == 0 ? "" : entry(number).digest();
  }

  /** Whether the exchange still has this publication, as it was. */
  boolean holds(long number, String digest) {
    return number <= latest
        && (number == latest ? digest(number) : manifest(number + 1).previous()).equals(digest);
  }

  String program() {
    long number = manifest(latest).programIn();
    try {
      return Files.readString(fetch(number, listed(number, Manifest.PROGRAM), MOST_PROGRAM_BYTES));
    } catch (IOException e) {
      throw damaged(number, "its program is not text");
    }
  }

  /** The rows that a source has now. */
  @Override
  public long rows(String source) {
    return source(source).rows();
  }

  /** Whether the changes since a publication lead from a source's rows then to its rows now. */
  @Override
  public boolean continues(String source, long from) {
    return source(source).since() <= from && from <= latest;
  }

  /** Gives a source's changes after a publication. Each row ends in its weight. */
  @Override
  public void readChanges(
      String source, long after, List<Type> types, Consumer<@Nullable Object[]> rows) {
    for (long number = after + 1; number <= latest; number++) {
      Optional<Manifest.File> change = manifest(number).file(Manifest.Source.changeFile(source));
      if (change.isPresent()) {
        read(number, change.get(), types, rows);
      }
    }
  }

  /** Gives changes that sum to all of a source's rows: its last snapshot, and what came after. */
  @Override
  public void readWhole(String source, List<Type> types, Consumer<@Nullable Object[]> rows) {
    long snapshot = source(source).snapshotIn();
    read(snapshot, listed(snapshot, Manifest.Source.snapshotFile(source)), types, rows);
    readChanges(source, snapshot, types, rows);
  }

  @Override
  public ConsortException damaged(long number, String how) {
    return Problem.of(
            Problem.Category.INPUT, peer + "'s publication " + number + " is damaged: " + how)
        .coded(Problem.Code.BAD_PUBLICATION)
        .withHelp(
            "restore it in the exchange, or go on without it: `consort pull --hold " + peer + "`")
        .exception();
  }

  private Manifest.Source source(String name) {
    Manifest.Source source =
        manifest(latest)
            .source(name)
            .orElseThrow(
                () -> damaged(latest, "it declares `" + name + "`, but has no rows for it"));
    if (source.rows() > MOST_ROWS) {
      throw damaged(
          latest,
          String.format(Locale.ROOT, "`%s` has more than the limit of %,d rows", name, MOST_ROWS));
    }
    return source;
  }

  private void read(
      long number, Manifest.File file, List<Type> types, Consumer<@Nullable Object[]> rows) {
    Path copy = fetch(number, file, MOST_FILE_BYTES);
    long[] left = {Math.min(file.rows(), 2 * MOST_ROWS)};
    try {
      ParquetInput.read(
          copy,
          Stream.concat(types.stream(), Stream.of(Type.INT)).toList(),
          row -> {
            if (!(row[types.size()] instanceof Long weight)
                || weight < -left[0]
                || weight > left[0]) {
              throw Problem.of(Problem.Category.INPUT, "it has more rows than its manifest says")
                  .exception();
            }
            left[0] -= Math.abs(weight);
            rows.accept(row);
          });
    } catch (ConsortException failure) {
      Problem cause = failure.problems().get(0);
      throw cause.category() == Problem.Category.INPUT
          ? damaged(number, file.name() + ": " + cause.message())
          : failure;
    }
  }

  private Manifest.File listed(long number, String name) {
    return manifest(number)
        .file(name)
        .orElseThrow(() -> damaged(number, "its manifest does not list " + name));
  }

  /** What is checked and read is a private copy, which nobody can change in between. */
  private Path fetch(long number, Manifest.File file, long mostBytes) {
    Path copy = fetch(number, file.name(), Math.min(file.bytes(), mostBytes));
    try {
      if (!Manifest.File.of(copy, file.rows()).sha256().equals(file.sha256())) {
        throw damaged(number, file.name() + " does not match its checksum");
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path fetch(long number, String name, long mostBytes) {
    Path copy = workspace.path().resolve("fetched");
    try {
      if (!exchange.fetch(peer, number, name, mostBytes, copy)) {
        throw damaged(number, name + " is missing, or larger than it may be");
      }
      return copy;
    } catch (IOException e) {
      throw damaged(number, name + " cannot be read: " + e);
    }
  }

  private Entry entry(long number) {
    if (number < 1 || number > latest) {
      throw damaged(latest, "it refers to publication " + number);
    }
    while (entries.size() <= latest - number) {
      long next = latest - entries.size();
      Entry entry = load(next);
      if (!entries.isEmpty()
          && !entries.get(entries.size() - 1).manifest().previous().equals(entry.digest())) {
        throw damaged(next, "it is not the one that publication " + (next + 1) + " follows");
      }
      entries.add(entry);
    }
    return entries.get((int) (latest - number));
  }

  private Entry load(long number) {
    String text = text(number, Manifest.NAME);
    Matcher format = FORMAT.matcher(text);
    if (format.lookingAt() && Integer.parseInt(format.group(1)) > Manifest.FORMAT) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED,
              peer
                  + "'s publication "
                  + number
                  + " has format "
                  + format.group(1)
                  + ", which is newer than this Consort reads")
          .coded(Problem.Code.BAD_PUBLICATION)
          .withHelp("upgrade Consort, or go on without it: `consort pull --hold " + peer + "`")
          .exception();
    }
    String digest = Digests.of(text);
    if (!text(number, Manifest.CHECKSUM).startsWith(digest)) {
      throw damaged(number, Manifest.NAME + " does not match its checksum");
    }
    Manifest manifest;
    try {
      manifest = StoredJson.read(text, Manifest::of);
    } catch (ConsortException malformed) {
      throw damaged(number, Manifest.NAME + " is not a manifest");
    }
    if (manifest.format() != Manifest.FORMAT
        || !manifest.peer().equals(peer)
        || manifest.number() != number) {
      throw damaged(number, "its manifest is that of another publication");
    }
    return new Entry(manifest, digest);
  }

  private String text(long number, String name) {
    try {
      return Files.readString(fetch(number, name, MOST_MANIFEST_BYTES));
    } catch (IOException e) {
      throw damaged(number, name + " is not text");
    }
  }
}
