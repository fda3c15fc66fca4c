package dev.consort.cli.project;

import dev.consort.algebra.Column;
import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.JsonObject;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Snapshot;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.folder.Draft;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.printing.OutputRows;
import dev.consort.project.sources.ParquetWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder that holds one version: chosen relations, the program and checksums. The same version
 * gives the same text each time. It is written beside its place, and takes that by one rename.
 */
final class CitableExport implements AutoCloseable {
  private static final String CHECKSUMS = "SHA256SUMS";

  private final Path target;
  private final Path draft;
  private final SortedMap<String, String> checksums = new TreeMap<>();
  private final List<JsonObject> relations = new ArrayList<>();

  /** Messages name {@code directory}, which starts from {@code base}. */
  CitableExport(Path base, Path directory) throws IOException {
    this.target = base.resolve(directory).toAbsolutePath().normalize();
    String[] present = target.toFile().list();
    if (Files.exists(target) && (present == null || present.length > 0)) {
      throw Problem.of(
              Problem.Category.DATA_LOSS, directory + " exists, and is not an empty folder")
          .withHelp("an export of a version replaces nothing: name another folder")
          .exception();
    }
    Path parent = Files.createDirectories(Objects.requireNonNull(target.getParent()));
    this.draft = Files.createDirectory(parent.resolve(".export-" + UUID.randomUUID()));
  }

  /** Gives the file's name. */
  String add(Snapshot snapshot, Relation relation, OutputFormat format) throws IOException {
    String file =
        "rows/" + fileName(relation.name()) + "." + format.name().toLowerCase(Locale.ROOT);
    List<String> columns = OutputRows.columns(relation);
    try (OutputStream bytes =
            new java.io.BufferedOutputStream(Files.newOutputStream(created(file)));
        RowWriter out =
            format == OutputFormat.PARQUET
                ? new ParquetWriter(bytes, columns, Column.types(relation.columns()))
                : format.open(bytes, columns)) {
      snapshot.rows(relation.name(), row -> out.write(OutputRows.printable(row)));
    }
    seal(file);
    List<JsonObject> described =
        relation.columns().stream()
            .map(
                column ->
                    new JsonObject().put("name", column.name()).put("type", column.typeName()))
            .toList();
    relations.add(
        new JsonObject()
            .put("name", relation.name())
            .put("file", file)
            .put("rows", snapshot.count(relation.name()))
            .put("columns", described));
    return file;
  }

  /**
   * Adds the program and the manifest, and puts the folder in its place.
   *
   * @param tags the version's
   */
  void commit(Snapshot snapshot, String time, List<String> tags) throws IOException {
    ProgramContext context = snapshot.context();
    List<String> program = new ArrayList<>();
    for (ProgramFile file : context.files()) {
      // Under its own ending it would join the program of a project that holds the export.
      program.add(write("program/" + file.path() + ".txt", file.text()));
    }
    List<JsonObject> publications = new ArrayList<>();
    for (Pulled pulled : context.pulled().values()) {
      String file = write("peers/" + fileName(pulled.peer()) + ".dl.txt", pulled.program());
      publications.add(
          new JsonObject()
              .put("peer", pulled.peer())
              .put("number", pulled.number())
              .put("manifest_sha256", pulled.digest())
              .put("program", file));
    }
    JsonObject manifest =
        new JsonObject()
            .put("project", context.projectName())
            .put("version", snapshot.version())
            .put("tags", tags)
            .put("time", time)
            .put("relations", relations)
            .put("program", program)
            .put("publications", publications)
            .put("caveats", snapshot.caveats());
    write("manifest.json", manifest + "\n");
    write(
        CHECKSUMS,
        checksums.entrySet().stream()
            .map(each -> each.getValue() + "  " + each.getKey() + "\n")
            .collect(Collectors.joining()));
    Files.deleteIfExists(target);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    Draft.flushNames(Objects.requireNonNull(target.getParent()));
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(draft)) {
      try (Stream<Path> left = Files.walk(draft)) {
        for (Path each : left.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }

  private String write(String file, String text) throws IOException {
    Files.writeString(created(file), text);
    seal(file);
    return file;
  }

  /** Other checkouts wrote the stored paths, so none may lead out of the folder. */
  private Path created(String file) throws IOException {
    Path path = draft.resolve(file).normalize();
    if (!path.startsWith(draft)) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the stored program has a file outside its folder: " + file)
          .exception();
    }
    Files.createDirectories(Objects.requireNonNull(path.getParent()));
    return Files.createFile(path);
  }

  private void seal(String file) throws IOException {
    MessageDigest digest = Digests.sha256();
    try (FileChannel channel =
            FileChannel.open(
                draft.resolve(file), StandardOpenOption.READ, StandardOpenOption.WRITE);
        InputStream bytes =
            new DigestInputStream(java.nio.channels.Channels.newInputStream(channel), digest)) {
      channel.force(true);
      bytes.transferTo(OutputStream.nullOutputStream());
    }
    checksums.put(file, HexFormat.of().formatHex(digest.digest()));
  }

  /** A view's name may hold any character. */
  private static String fileName(String name) {
    return name.matches("[\\p{L}\\p{N}_.-]+")
        ? name
        : URLEncoder.encode(name, StandardCharsets.UTF_8).replace("*", "%2A");
  }
}
