package dev.consort.project.adoption;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.values.Domain;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.adoption.Candidate.Kind;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds imported views in a project that is thrown away, and compares each with its original. Its
 * sources are filled from the snapshot in which the originals run, so the database may be in use.
 */
final class ViewComparison {
  private final OriginalDatabase database;
  private final Map<String, String> originals;
  private final Consumer<String> progress;
  private final WriteOptions atSnapshot;

  /** The originals are queries, by the identities of the sources and views. */
  ViewComparison(
      OriginalDatabase database, Map<String, String> originals, Consumer<String> progress) {
    this.database = database;
    this.originals = originals;
    this.progress = progress;
    this.atSnapshot = WriteOptions.DEFAULT.at(database.now());
  }

  /** By identity. The settings give the project's zone and the like, and not its database. */
  Map<String, AdoptionReport.Verdict> of(Collection<Candidate> taken, Settings settings)
      throws IOException {
    Path folder = Files.createTempDirectory("consort-compare");
    var sifting = new Sifting(taken.stream().map(ViewComparison::standingAlone).toList());
    Map<String, AdoptionReport.Verdict> verdicts = new HashMap<>();
    try (Project project = Project.open(folder, settings.with("embedded", null))) {
      sync(
          project,
          sifting.kept().values().stream()
              .filter(each -> each.kind().compareTo(Kind.SOURCE) <= 0)
              .map(each -> new ProgramFile(each.path(), each.text()))
              .toList());
      for (Candidate each : List.copyOf(sifting.kept().values())) {
        if (each.kind() == Kind.SOURCE && originals.containsKey(each.identity())) {
          attempt(() -> load(project, each), reason -> sifting.drop(each.identity(), reason));
        }
      }
      progress.accept("building the views");
      List<ProgramFile> sources =
          ProgramFolder.read(folder, Settings.DEFAULT).stream()
              .filter(file -> !file.path().startsWith("functions/"))
              .toList();
      sifting.until(
          files -> sync(project, Stream.concat(sources.stream(), files.stream()).toList()));
      for (Candidate each : taken) {
        String failure = sifting.reasons().get(each.identity());
        if (each.kind() != Kind.VIEW || !originals.containsKey(each.identity())) {
          continue;
        }
        Consumer<String> fails =
            reason ->
                verdicts.put(
                    each.identity(),
                    new AdoptionReport.Verdict(false, "cannot be compared: " + reason));
        if (failure == null) {
          attempt(() -> verdicts.put(each.identity(), compare(project, each)), fails);
        } else {
          fails.accept(failure);
        }
      }
    } finally {
      clear(folder, file -> true);
    }
    return verdicts;
  }

  /** A source of a table becomes a kept one, so that no password has to be written down. */
  private static Candidate standingAlone(Candidate candidate) {
    String text = candidate.text();
    int from = candidate.kind() == Kind.SOURCE ? text.lastIndexOf("\n) from table ") : -1;
    return candidate.rewritten(
        from < 0
            ? text
            : text.substring(0, from).replaceAll("(?m)^( +[^ /]+: .*) at \".*\"(,?)$", "$1$2")
                + "\n).\n");
  }

  private static void attempt(Runnable work, Consumer<String> failed) {
    try {
      work.run();
    } catch (ConsortException failure) {
      Cancellation.current().check();
      failed.accept(failure.problems().get(0).message());
    }
  }

  private Report sync(Project project, List<ProgramFile> files) {
    try {
      clear(project.folder(), file -> file.toString().matches(".*\\.(sql|dl)"));
      for (ProgramFile file : files) {
        Path path = project.folder().resolve(file.path());
        Files.createDirectories(path.resolveSibling(""));
        Files.writeString(path, file.text());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return project.sync(atSnapshot);
  }

  private static void clear(Path folder, Predicate<Path> which) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(which).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void load(Project project, Candidate source) {
    progress.accept("reading " + source.origin());
    List<Domain> domains =
        columnsOf(project, source).stream().map(Column::type).map(Domain::of).toList();
    Consumer<Consumer<Change>> rows =
        changes ->
            database.stream(
                Objects.requireNonNull(originals.get(source.identity())),
                row -> {
                  @Nullable Object[] values = new Object[row.length];
                  Arrays.setAll(
                      values, at -> row[at] == null ? null : domains.get(at).parse(row[at]));
                  changes.accept(Change.insert(source.name(), values));
                });
    project.apply(Stream.of(rows).<Change>mapMulti(Consumer::accept), WriteOptions.DEFAULT);
  }

  private AdoptionReport.Verdict compare(Project project, Candidate view) {
    progress.accept("comparing " + view.origin());
    List<Column> columns = columnsOf(project, view);
    List<Domain> domains = columns.stream().map(Column::type).map(Domain::of).toList();
    var ours = new RowDigest(columns);
    var theirs = new RowDigest(columns);
    try (Snapshot built = project.snapshot()) {
      built.rows(
          view.name(),
          row -> {
            @Nullable String[] texts = new String[row.size()];
            Arrays.setAll(
                texts,
                at ->
                    row.get(at) == null
                        ? null
                        : domains.get(at).print(Objects.requireNonNull(row.get(at))));
            ours.accept(texts);
          });
    }
    database.stream(Objects.requireNonNull(originals.get(view.identity())), theirs);
    String size = ours.count() + (ours.count() == 1 ? " row" : " rows");
    if (ours.isSameAs(theirs) || ours.isCloseTo(theirs)) {
      return new AdoptionReport.Verdict(
          true,
          "same " + size + (ours.isSameAs(theirs) ? "" : ", to " + RowDigest.DIGITS + " digits"));
    }
    return new AdoptionReport.Verdict(
        false,
        "differs: "
            + size
            + " here and "
            + theirs.count()
            + " there"
            + ours.rowBeyond(theirs).map(row -> "; only here " + row).orElse("")
            + theirs.rowBeyond(ours).map(row -> "; only there " + row).orElse(""));
  }

  private static List<Column> columnsOf(Project project, Candidate relation) {
    return project.program().relation(relation.name()).orElseThrow().columns();
  }
}
