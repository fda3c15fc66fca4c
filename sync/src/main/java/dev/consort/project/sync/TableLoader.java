package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.ChangeLog;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.UnreadColumns;
import dev.consort.project.catalog.LoadedParts;
import dev.consort.project.sources.TableSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a table source's change: in its log or its stream if that is whole, and else by comparing.
 * The table is the source's one part, whose digest is the capture's version. Its stamp is the log's
 * mark, or tells how the table is published.
 */
final class TableLoader {
  /** It is followed by the positions of the columns whose misfits are null. */
  private static final String READING = "table";

  private static final String UNTIL_OWNER_RUNS = "until its owner runs: ";

  private final Update update;
  private final TableSource declared;
  private final Node source;
  private final List<Type> numbered;
  private final Table staged;
  private final Optional<LoadedParts> stored;
  private final Optional<LoadedParts.Loaded> last;
  private final Set<Integer> found;
  private final UnreadColumns unread;
  private final SourceTable table;

  /**
   * Opens the table.
   *
   * @param found the columns in which this command has met misfits that nothing reads
   * @param startsAfresh whether to forget those that earlier commands met
   */
  TableLoader(
      Update update,
      TableSource declared,
      Set<Integer> found,
      boolean startsAfresh,
      Function<UnreadColumns, SourceTable> opening) {
    this.update = update;
    this.declared = declared;
    this.source = update.node(update.program().sourceNode(declared.relation()));
    this.numbered = PartLoader.numbered(source);
    this.staged = new Table(source.name(), "staged");
    this.stored =
        update
            .catalog()
            .parts(source.name())
            .filter(
                old -> old.reading().startsWith(READING) && update.situation().keepsShape(source));
    this.last = stored.map(old -> old.parts().get(0));
    this.found = found;
    Set<Integer> positions =
        ColumnUse.unread(update.catalog().program(), update.program(), declared);
    Set<Integer> misfitting = new TreeSet<>(found);
    misfitting.addAll(startsAfresh || isDeclaredAnew() ? List.of() : storedMisfitting());
    misfitting.retainAll(positions);
    this.unread = new UnreadColumns(positions, misfitting);
    this.table = opening.apply(unread);
  }

  static boolean hasMisfits(LoadedParts loaded) {
    return loaded.reading().startsWith(READING + " ");
  }

  TableSource declared() {
    return declared;
  }

  SourceTable table() {
    return table;
  }

  void load() {
    compare("");
    record("", "");
  }

  /** Gives what consumes the log, to be run only if the project is about to commit. */
  Runnable load(Capture capture) {
    if (!capture.isInstalled()) {
      compare("since its triggers must be installed");
      return () -> {};
    }
    ChangeLog log = capture.log();
    Optional<String> doubt = doubt(capture, log);
    if (doubt.isPresent() || update.sources().readsInFull()) {
      compare(doubt.orElse(""));
    } else if (log.isEmpty()) {
      return () -> {};
    } else {
      List<Boolean> nulls = copying(() -> log.copy(update.transaction(), staged));
      Query change = new WeightedLines(staged, numbered).sum(Query.Form.NET);
      update.sources().addToOnePart(source, change, nulls, "read the log of " + table.name());
    }
    String mark = UUID.randomUUID().toString();
    record(mark, capture.version());
    return () -> log.consume(mark);
  }

  /** Finds what the stored rows would still lack after the changes that wait in the log. */
  void audit(Capture capture) {
    Optional<ChangeLog> whole =
        capture.isInstalled()
            ? Optional.of(capture.log()).filter(log -> doubt(capture, log).isEmpty())
            : Optional.empty();
    if (whole.isEmpty()) {
      compare("");
      return;
    }
    Table lines = new Table(source.name(), "lines");
    List<Boolean> unused = copying(() -> whole.get().copy(update.transaction(), lines));
    audit(new WeightedLines(lines, numbered).sum(Query.Form.NET));
  }

  /** The same after a netted change of numbered rows. */
  void audit(Query change) {
    Table waiting = new Table(source.name(), "waiting");
    update.compute(waiting, change);
    update.options().progress().accept("reading " + table.name());
    List<Boolean> nulls = copying(() -> table.copy(update.transaction(), staged));
    List<Term> missed =
        List.of(
            Term.copying(Atom.scan(staged), numbered),
            Term.copying(Atom.scan(update.sources().storedRows(source)), numbered).times(-1),
            Term.copying(Atom.weighted(waiting), numbered).times(-1));
    update
        .sources()
        .addNumbered(source, Query.net(numbered, missed), nulls, "compared " + table.name());
  }

  boolean hasStamp(String stamp) {
    return last.filter(old -> old.stamp().equals(stamp)).isPresent();
  }

  /** Why captured changes cannot be added to the stored rows, if those were read otherwise. */
  Optional<String> doubt(String version, String otherwise) {
    if (last.filter(old -> old.digest().equals(version)).isEmpty()) {
      return Optional.of(otherwise);
    }
    if (isDeclaredAnew()) {
      return Optional.of("since the type of a column was edited");
    }
    return Optional.of("since a column that held misfits is now read")
        .filter(unused -> !unread.misfitting().containsAll(storedMisfitting()));
  }

  /** Reads the whole table. {@code why} says what was wrong with its capture, if anything. */
  void compare(String why) {
    update.options().progress().accept("reading " + table.name());
    if (!why.isEmpty() && (last.isPresent() || why.startsWith(UNTIL_OWNER_RUNS))) {
      update.readings().comparedInFull(declared.relation(), why);
    }
    if (last.isEmpty()) {
      Table fresh = Table.fresh(source.name());
      update.compute(fresh, Query.copies(numbered, List.of()));
      update
          .sources()
          .replace(
              source,
              copying(() -> table.copy(update.transaction(), fresh)),
              "read " + table.name());
      return;
    }
    List<Boolean> nulls = copying(() -> table.copy(update.transaction(), staged));
    Query difference = update.sources().difference(staged, source, numbered);
    String reason = "compared " + table.name() + " in full" + (why.isEmpty() ? "" : ", " + why);
    update.sources().addNumbered(source, difference, nulls, reason);
  }

  void record(String stamp, String version) {
    String reading =
        READING
            + unread.misfitting().stream()
                .map(position -> " " + position)
                .collect(Collectors.joining());
    var now =
        new LoadedParts(
            reading,
            List.of(new LoadedParts.Loaded(table.name(), SourceTable.PART, stamp, version)));
    if (!stored.equals(Optional.of(now))) {
      update.catalog().recordParts(source.name(), now);
    }
  }

  private Optional<String> doubt(Capture capture, ChangeLog log) {
    return capture
        .ownersStatement()
        .map(UNTIL_OWNER_RUNS::concat)
        .or(
            () ->
                doubt(
                    capture.version(),
                    "since it or its triggers were truncated, altered or installed"))
        .or(
            () ->
                Optional.of("since its log does not continue from the last copy")
                    .filter(unused -> !log.continuesFrom(last.orElseThrow().stamp())));
  }

  /** Types such as {@code text} and {@code char(5)} are stored alike, but read other values. */
  private boolean isDeclaredAnew() {
    Relation now = declared.relation();
    return update
        .catalog()
        .program()
        .relation(update.renaming().oldName(now.node()))
        .filter(old -> !typeNames(old).equals(typeNames(now)))
        .isPresent();
  }

  private static List<String> typeNames(Relation relation) {
    return relation.columns().stream().map(Column::typeName).toList();
  }

  private List<Integer> storedMisfitting() {
    return stored.stream()
        .flatMap(old -> Stream.of(old.reading().split(" ", -1)).skip(1))
        .map(Integer::valueOf)
        .toList();
  }

  private List<Boolean> copying(Supplier<List<Boolean>> copy) {
    try {
      return copy.get();
    } catch (UnreadColumns.MisfitFound misfit) {
      found.add(misfit.position());
      throw misfit;
    }
  }
}
