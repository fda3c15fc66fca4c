package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.ChangeLog;
import dev.consort.engine.tables.SourceTable;
import dev.consort.project.catalog.LoadedParts;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Finds a table source's change: in its log if that is whole, and else by comparing. The table is
 * the source's one part, whose stamp is the log's mark and whose digest is the capture's version.
 */
final class TableLoader {
  private static final String READING = "table";

  private final Update update;
  private final Relation relation;
  private final SourceTable table;
  private final Node source;
  private final List<Type> numbered;
  private final Table staged;
  private final Optional<LoadedParts.Loaded> last;

  TableLoader(Update update, Relation relation, SourceTable table) {
    this.update = update;
    this.relation = relation;
    this.table = table;
    this.source = update.node(update.program().sourceNode(relation));
    this.numbered = PartLoader.numbered(source);
    this.staged = new Table(source.name(), "staged");
    this.last =
        update
            .catalog()
            .parts(source.name())
            .filter(old -> old.reading().equals(READING) && update.situation().keepsShape(source))
            .map(old -> old.parts().get(0));
  }

  void load() {
    readAll("");
    record("", "");
  }

  /** Gives what consumes the log, to be run only if the project is about to commit. */
  Runnable load(Capture capture) {
    if (!capture.isInstalled()) {
      readAll(", since its triggers must be installed");
      return () -> {};
    }
    ChangeLog log = capture.log();
    Optional<String> doubt = doubt(capture, log);
    if (doubt.isPresent() || update.sources().readsInFull()) {
      readAll(doubt.orElse(""));
      doubt
          .filter(why -> last.isPresent() || capture.ownersStatement().isPresent())
          .ifPresent(
              why -> update.readings().comparedInFull(relation, why.substring(", ".length())));
    } else if (log.isEmpty()) {
      return () -> {};
    } else {
      readChanges(log);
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
      readAll("");
      return;
    }
    Table lines = new Table(source.name(), "lines");
    Table waiting = new Table(source.name(), "waiting");
    whole.get().copy(update.transaction(), lines);
    update.compute(waiting, new WeightedLines(lines, numbered).sum(Query.Form.NET));
    update.options().progress().accept("reading " + table.name());
    List<Boolean> nulls = table.copy(update.transaction(), staged);
    List<Term> missed =
        List.of(
            Term.copying(Atom.scan(staged), numbered),
            Term.copying(Atom.scan(update.sources().storedRows(source)), numbered).times(-1),
            Term.copying(Atom.weighted(waiting), numbered).times(-1));
    update
        .sources()
        .addNumbered(source, Query.net(numbered, missed), nulls, "compared " + table.name());
  }

  private Optional<String> doubt(Capture capture, ChangeLog log) {
    if (capture.ownersStatement().isPresent()) {
      return capture.ownersStatement().map(", until its owner runs: "::concat);
    }
    if (last.filter(old -> old.digest().equals(capture.version())).isEmpty()) {
      return Optional.of(", since it or its triggers were truncated, altered or installed");
    }
    return log.continuesFrom(last.orElseThrow().stamp())
        ? Optional.empty()
        : Optional.of(", since its log does not continue from the last copy");
  }

  private void readAll(String why) {
    update.options().progress().accept("reading " + table.name());
    if (last.isEmpty()) {
      Table fresh = Table.fresh(source.name());
      update.compute(fresh, Query.copies(numbered, List.of()));
      update
          .sources()
          .replace(source, table.copy(update.transaction(), fresh), "read " + table.name());
      return;
    }
    List<Boolean> nulls = table.copy(update.transaction(), staged);
    Query difference = update.sources().difference(staged, source, numbered);
    update
        .sources()
        .addNumbered(source, difference, nulls, "compared " + table.name() + " in full" + why);
  }

  private void readChanges(ChangeLog log) {
    List<Boolean> nulls = log.copy(update.transaction(), staged);
    Query change = new WeightedLines(staged, numbered).sum(Query.Form.NET);
    update.sources().addNumbered(source, change, nulls, "read the log of " + table.name());
  }

  private void record(String mark, String version) {
    var now = new LoadedParts.Loaded(table.name(), SourceTable.PART, mark, version);
    if (!last.equals(Optional.of(now))) {
      update.catalog().recordParts(source.name(), new LoadedParts(READING, List.of(now)));
    }
  }
}
