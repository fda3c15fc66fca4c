package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Rebuild;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which sources take in rows, wherever those come from. Loading only finds and
 * records each change, and leaves the stored rows alone until {@link #store}. A plan never gets
 * that far.
 */
final class SourceChanges {
  private final Update update;
  private final List<Step> storing = new ArrayList<>();
  private final Map<String, Table> found = new HashMap<>();
  private final Set<String> replaced = new HashSet<>();
  private boolean readsInFull;

  SourceChanges(Update update) {
    this.update = update;
  }

  /** Has every file, URL and table read, whatever a fingerprint or a log says of it. */
  void readInFull() {
    readsInFull = true;
  }

  boolean readsInFull() {
    return readsInFull;
  }

  /** The table of a source's netted change, if it has one. */
  Optional<Table> changeOf(Node source) {
    return Optional.ofNullable(found.get(source.name()));
  }

  /** Where a source's rows are until then: an edit has yet to rename their table. */
  Table storedRows(Node source) {
    return Table.rows(update.renaming().oldName(source.name()));
  }

  /** The rows in the source's fresh table are to take the place of its own. */
  void replace(Node source, List<Boolean> nulls, String reason) {
    Table fresh = Table.fresh(source.name());
    if (update.situation().keepsShape(source)) {
      Table change = Table.change(source.name());
      update.compute(change, difference(fresh, source, source.types()));
      record(source, change, nulls, reason);
    } else {
      update.situation().recordCreation(source.name(), update.transaction().count(fresh), nulls);
      update.outcomes().recordLoad(source.name(), reason);
    }
    replaced.add(source.name());
    storing.add(Rebuild.install(source));
  }

  /** Whether a source's fresh table holds all its rows, until they are stored. */
  boolean isReplaced(String source) {
    return replaced.contains(source);
  }

  /** A table's rows minus the source's, in the first columns of both. */
  Query difference(Table table, Node source, List<Type> types) {
    return Query.net(
        types,
        List.of(
            Term.copying(Atom.scan(table), types),
            Term.copying(Atom.scan(storedRows(source)), types).times(-1)));
  }

  /** A netted change is to be added to the source's rows. */
  Delta add(Node source, Query netted, List<Boolean> nulls, String reason) {
    Table change = Table.change(source.name());
    update.compute(change, netted);
    Delta delta = record(source, change, nulls, reason);
    storing.add(applying(source));
    return delta;
  }

  /**
   * The same for a few rows at hand, each followed by its weight. It does nothing, and returns
   * false, if the engine would have to load them first.
   */
  boolean tryAdd(Node source, List<@Nullable Object[]> rows, List<Boolean> nulls, String reason) {
    Table change = Table.change(source.name());
    if (!update.transaction().tryWriteChange(change, source.types(), rows)) {
      return false;
    }
    record(source, change, nulls, reason);
    storing.add(applying(source));
    return true;
  }

  /**
   * The same for a source whose rows end in the number of their part. A row that only moves from
   * one part to another is no change to what reads the source.
   */
  void addNumbered(Node source, Query numbered, List<Boolean> nulls, String reason) {
    Table netted = new Table(source.name(), "netted");
    update.compute(moved(source), numbered);
    update.compute(
        netted,
        Query.net(
            source.types(), List.of(Term.copying(Atom.weighted(moved(source)), source.types()))));
    addMoved(source, netted, nulls, reason);
  }

  /** The same where all rows have one number, so that nothing more can cancel without it. */
  void addToOnePart(Node source, Query numbered, List<Boolean> nulls, String reason) {
    update.compute(moved(source), numbered);
    addMoved(source, moved(source), nulls, reason);
  }

  /**
   * The same for a few rows at hand, each followed by its number and its weight. It does nothing,
   * and returns false, if the engine would have to load them first.
   */
  boolean tryAddNumbered(
      Node source, List<@Nullable Object[]> lines, List<Boolean> nulls, String reason) {
    List<Type> numbered = update.outline().numberedSteps(source).types();
    if (!update.transaction().tryWriteChange(moved(source), numbered, lines)) {
      return false;
    }
    int width = source.types().size();
    List<@Nullable Object[]> unnumbered = new ArrayList<>(lines.size());
    for (@Nullable Object[] line : lines) {
      @Nullable Object[] row = Arrays.copyOf(line, width + 1);
      row[width] = line[width + 1];
      unnumbered.add(row);
    }
    Table netted = new Table(source.name(), "netted");
    boolean unused = update.transaction().tryWriteChange(netted, source.types(), unnumbered);
    addMoved(source, netted, nulls, reason);
    update.recording().knows(source, unnumbered);
    return true;
  }

  private void addMoved(Node source, Table netted, List<Boolean> nulls, String reason) {
    NumberedSteps steps = update.outline().numberedSteps(source);
    if (!record(source, netted, nulls, reason).isEmpty()) {
      // Otherwise this may be no new version, and the change table still holds the last one's diff.
      storing.add(steps.keeping(netted));
    }
    storing.add(steps.applying(update.situation().statistics(source.name()).nullable()));
  }

  private Table moved(Node source) {
    return update.outline().numberedSteps(source).moved();
  }

  /** Measures a netted change of a source, for the strata and the reports that follow. */
  Delta record(Node source, Table change, List<Boolean> nulls, String reason) {
    Delta delta = update.transaction().measure(change);
    if (!delta.isEmpty()) {
      found.put(source.name(), change);
      update.situation().recordChange(source.name(), delta, nulls);
      update.outcomes().recordLoad(source.name(), reason);
    }
    return delta;
  }

  /** The step that adds a source's recorded change to its rows. */
  Step.Apply applying(Node source) {
    List<Boolean> nullable = update.situation().statistics(source.name()).nullable();
    return update.outline().applying(source, nullable);
  }

  void store() {
    update.run(storing);
  }
}
