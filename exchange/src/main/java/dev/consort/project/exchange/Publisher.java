package dev.consort.project.exchange;

import dev.consort.algebra.Column;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.Change;
import dev.consort.project.Publication;
import dev.consort.project.RelationReport;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Published;
import dev.consort.project.status.StallProblems;
import dev.consort.project.sync.Compiler;
import dev.consort.rules.sharing.PublishedProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Makes a project's next publication. */
public final class Publisher {
  /**
   * A snapshot is added once replaying would cost this many times the rows, and is worth a file.
   */
  private static final long REPLAY_FACTOR = 2;

  private static final long SMALLEST_REPLAY = 1_000;
  private static final Column WEIGHT = new Column("#weight", Type.INT);

  private record Part(
      Outgoing source, Table table, Delta delta, Manifest.Source entry, boolean isChange) {}

  private final Catalog catalog;
  private final Transaction transaction;
  private final Exchange exchange;
  private final Workspace workspace;
  private final Attempts attempts;
  private final String self;
  private final PeerHistory history;
  private final long number;
  private final String program;
  private final boolean isProgramNew;
  private final boolean isNew;
  private final List<Part> parts = new ArrayList<>();

  /** Finds what would leave, and changes nothing. */
  public Publisher(
      Catalog catalog,
      Exchange exchange,
      Workspace workspace,
      Path folder,
      boolean adopts,
      boolean addsSnapshot) {
    this.catalog = catalog;
    this.transaction = catalog.transaction();
    this.exchange = exchange;
    this.workspace = workspace;
    this.attempts = Attempts.of(folder);
    this.self = catalog.program().governance().self();
    this.history = new PeerHistory(exchange, self, workspace);
    this.number = history.latest() + 1;

    Published last =
        catalog.published().peer().equals(self) ? catalog.published() : Published.NOTHING;
    boolean follows =
        history.latest() == last.number() && history.holds(last.number(), last.digest());
    if (!follows && !adopts) {
      attempts.requireOwn(self, history, last);
    }
    if (number == 1 && catalog.program().governance().network().shares().isEmpty()) {
      throw Problem.of(Problem.Category.INPUT, "this project shares nothing")
          .withHelp("offer a source or relation with `share NAME.`")
          .exception();
    }
    program = PublishedProgram.of(Compiler.ruleFiles(catalog.files()), catalog.program());
    isProgramNew = !follows || number == 1 || !program.equals(history.program());
    for (Outgoing source : Outgoing.of(catalog.program())) {
      StallProblems.requireCurrent(
          catalog, source.name(), "`" + source.relation().name() + "` cannot be published");
      boolean continues =
          follows && source.relation().columns().equals(last.columns().get(source.name()));
      parts.add(part(source, continues, addsSnapshot));
    }
    isNew =
        isProgramNew
            || parts.stream()
                .anyMatch(part -> !part.delta().isEmpty() || part.entry().snapshotIn() == number);
  }

  /** The tables that hold the rows last published, with their types. */
  public static Map<String, List<Type>> copies(Catalog catalog) {
    Map<String, List<Type>> copies = new TreeMap<>();
    catalog
        .published()
        .columns()
        .forEach((source, columns) -> copies.put(Outgoing.copyOf(source), Column.types(columns)));
    return copies;
  }

  /** What would leave. */
  public Publication publication() {
    List<RelationReport> sources =
        parts.stream()
            .map(
                part ->
                    new RelationReport(
                        part.source().relation().name(),
                        part.delta().isEmpty() ? Method.UNCHANGED : Method.LOAD,
                        part.entry().rows(),
                        part.delta().inserted(),
                        part.delta().deleted()))
            .toList();
    return new Publication(
        self,
        isNew ? number : number - 1,
        isNew,
        isProgramNew ? program.lines().toList() : List.of(),
        sources);
  }

  /** The rows that would leave for the first time, and those that would be withdrawn. */
  public void changes(BiConsumer<Relation, Change> changes) {
    for (Part part : parts) {
      Relation relation = part.source().relation();
      int width = relation.columns().size();
      part.source()
          .read(
              transaction,
              part.table(),
              row ->
                  changes.accept(
                      relation,
                      new Change(
                          relation.name(),
                          (Long) Objects.requireNonNull(row[width]),
                          Arrays.asList(row).subList(0, width),
                          Place.NOWHERE)));
    }
  }

  /** Publishes, if there is anything new, and commits. */
  public void publish() {
    exchange.admitReaders(self);
    if (!isNew) {
      return;
    }
    try {
      String attempt = UUID.randomUUID().toString();
      List<Manifest.File> files = writeFiles();
      Manifest manifest =
          new Manifest(
              Manifest.FORMAT,
              self,
              number,
              history.digest(number - 1),
              attempt,
              Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
              isProgramNew ? number : history.manifest(number - 1).programIn(),
              parts.stream().map(Part::entry).toList(),
              files,
              PublicationInputs.of(catalog, program));
      String text = manifest.json();
      List<Path> paths =
          new ArrayList<>(
              List.of(
                  write(Manifest.NAME, text),
                  write(Manifest.CHECKSUM, Digests.of(text) + "  " + Manifest.NAME + "\n")));
      files.forEach(file -> paths.add(workspace.path().resolve(file.name())));
      remember(Digests.of(text));

      attempts.add(attempt);
      if (!exchange.add(self, number, paths)) {
        throw Attempts.rival("another project has just published as `" + self + "`");
      }
      commit();
      attempts.clear();
    } catch (IOException e) {
      throw new ConsortException(
          List.of(Problem.of(Problem.Category.INPUT, "cannot publish: " + e)), e);
    }
  }

  private void commit() {
    try {
      catalog.commit();
    } catch (ConsortException failure) {
      String note =
          "publication "
              + number
              + " is whole in the exchange, and the next `publish` carries on after it";
      throw new ConsortException(List.of(failure.problems().get(0).withNote(note)), failure);
    }
  }

  private Part part(Outgoing source, boolean continues, boolean wantsSnapshot) {
    Table table = source.compute(transaction, continues);
    Delta delta = transaction.count(table) == 0 ? Delta.NONE : transaction.measure(table);
    if (!continues) {
      return new Part(
          source,
          table,
          delta,
          new Manifest.Source(source.name(), delta.inserted(), number, number, 0),
          false);
    }
    Manifest.Source last = history.manifest(number - 1).source(source.name()).orElseThrow();
    long rows = last.rows() + delta.inserted() - delta.deleted();
    long replay = last.changedSinceSnapshot() + delta.size();
    boolean snapshots =
        replay > (wantsSnapshot ? 0 : Math.max(SMALLEST_REPLAY, REPLAY_FACTOR * rows));
    return new Part(
        source,
        table,
        delta,
        new Manifest.Source(
            source.name(),
            rows,
            last.since(),
            snapshots ? number : last.snapshotIn(),
            snapshots ? 0 : replay),
        true);
  }

  private List<Manifest.File> writeFiles() throws IOException {
    List<Manifest.File> files = new ArrayList<>();
    if (isProgramNew) {
      files.add(Manifest.File.of(write(Manifest.PROGRAM, program), 0));
    }
    for (Part part : parts) {
      Outgoing source = part.source();
      if (part.isChange() && !part.delta().isEmpty()) {
        files.add(
            write(
                Manifest.Source.changeFile(source.name()),
                source,
                part.table(),
                part.delta().size()));
      }
      if (part.entry().snapshotIn() == number) {
        Table whole = part.isChange() ? source.compute(transaction, false) : part.table();
        files.add(
            write(Manifest.Source.snapshotFile(source.name()), source, whole, part.entry().rows()));
      }
    }
    return files;
  }

  private Manifest.File write(String name, Outgoing source, Table table, long rows)
      throws IOException {
    Path file = workspace.path().resolve(name);
    List<Column> columns =
        Stream.concat(source.relation().columns().stream(), Stream.of(WEIGHT)).toList();
    workspace.parquet().write(file, columns, sink -> source.read(transaction, table, sink));
    return Manifest.File.of(file, rows);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(workspace.path().resolve(name), text);
  }

  private void remember(String digest) {
    Map<String, List<Column>> columns = new TreeMap<>();
    for (Part part : parts) {
      columns.put(part.source().name(), part.source().relation().columns());
      if (!part.isChange() || !part.delta().isEmpty()) {
        part.source().keepCopy(transaction);
      }
    }
    Stream<String> withdrawn =
        catalog.published().columns().keySet().stream().filter(name -> !columns.containsKey(name));
    transaction.run(
        withdrawn.<Step>map(name -> new Step.Drop(Table.rows(Outgoing.copyOf(name)))).toList());
    catalog.recordPublished(new Published(self, number, digest, columns));
  }
}
