package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.ProductRule;
import dev.consort.planner.Situation;
import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.costs.Profiles;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.rewriting.Stock;
import dev.consort.planner.rewriting.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the database holds when one stratum's turn comes. Earlier strata follow the new program and
 * the new data. Everything else, the stratum itself included, still follows the old of both.
 */
final class StoredResults implements Stock {
  /** Where no input is larger, any plan is quick, and sampling would cost more than it saves. */
  private static final long FEWEST_ROWS_TO_SAMPLE = 20_000;

  /** Counting the keys of more of the largest input's rows costs as much as it might spare. */
  private static final double LARGEST_SHARE_TO_COUNT = 0.1;

  private final ProgramIndex definitions;
  private final Situation situation;
  private final Profiles profiles;
  private final int turn;
  private final long largestInput;
  private final boolean insists;
  private final Map<String, List<View>> views = new HashMap<>();

  StoredResults(
      ProgramIndex definitions,
      Situation situation,
      Profiles profiles,
      Stratum stratum,
      Strategy strategy) {
    this.definitions = definitions;
    this.situation = situation;
    this.profiles = profiles;
    this.turn = definitions.turnOf(stratum.names().get(0));
    this.largestInput =
        Stream.concat(stratum.reads().stream(), stratum.names().stream())
            .mapToLong(situation::rows)
            .max()
            .orElse(0);
    // A node that keeps its columns can always adapt, with or without a key.
    this.insists =
        strategy == Strategy.INCREMENTAL
            && !stratum.nodes().stream().allMatch(situation::keepsShape);
  }

  /** What is stored under a name: the present result, the one before the write, or both. */
  List<Held> held(String name) {
    List<Held> held = new ArrayList<>();
    boolean isDone = definitions.turnOf(name) < turn;
    if (isDone && !situation.wasStalled(name)) {
      held.add(new Held(definitions.node(name), Table.rows(name), true, definitions.stratum(name)));
    }
    if (!isDone || isRetired(name)) {
      former(name).ifPresent(held::add);
    }
    return held;
  }

  /** Every result whose definition reads one of these nodes. */
  List<Held> reading(List<String> nodes) {
    return nodes.stream()
        .flatMap(node -> definitions.readers(node).stream())
        .distinct()
        .flatMap(name -> held(name).stream())
        .toList();
  }

  /** A node as it was before the write. Its table has those rows only until its turn. */
  Optional<Held> former(String name) {
    return situation
        .stored(name)
        .filter(old -> !(old instanceof Node.Source) && !situation.wasStalled(name))
        .map(
            old ->
                new Held(
                    old.mapTables(table -> formerTable(table.node())),
                    formerTable(name),
                    false,
                    situation.storedStratum(name)));
  }

  /** The sum that a held table is a function of. */
  List<Term> input(Held held) {
    return held.isCurrent() ? held.node().input() : before(held.node().input());
  }

  /** Terms over their tables as they were before the write. */
  List<Term> before(List<Term> terms) {
    return terms.stream()
        .map(
            term ->
                Atoms.mapReads(
                    term,
                    read ->
                        hasChange(read.table())
                            ? Atoms.like(read, read.table(), Atom.Reading.BEFORE)
                            : read))
        .toList();
  }

  /** The same sum, as what it was before the write plus what the write has changed. */
  List<Term> beforeAndSince(List<Term> terms) {
    return Stream.concat(before(terms).stream(), ProductRule.change(terms, situation).stream())
        .toList();
  }

  boolean hasChange(Table table) {
    return table.isRows() && situation.hasChange(table.node());
  }

  private boolean isRetired(String name) {
    return situation.stored(name).isPresent()
        && !(definitions.defines(name) && situation.keepsShape(definitions.node(name)));
  }

  private Table formerTable(String name) {
    return isRetired(name) ? Table.retired(name) : Table.rows(name);
  }

  @Override
  public List<View> viewsReading(Table table) {
    return definitions.readers(table.node()).stream()
        .flatMap(name -> views(name).stream())
        .toList();
  }

  @Override
  public List<View> viewsIn(Table table) {
    return views(table.node()).stream().filter(view -> view.scan().table().equals(table)).toList();
  }

  private List<View> views(String name) {
    return views.computeIfAbsent(
        name,
        unused ->
            Stream.concat(
                    held(name).stream()
                        .filter(held -> !held.isRecursive())
                        .flatMap(held -> View.of(held.node(), held.table(), input(held)).stream()),
                    undone(name).stream())
                .toList());
  }

  /** A bag that has had its turn still gives its old rows: its rows minus its change. */
  private Optional<View> undone(String name) {
    return former(name)
        .filter(
            old ->
                old.node() instanceof Node.Bag
                    && definitions.turnOf(name) < turn
                    && !isRetired(name))
        .map(
            old ->
                new View(
                    new Atom.Scan(
                        old.table(),
                        hasChange(old.table()) ? Atom.Reading.BEFORE : Atom.Reading.ONCE),
                    input(old)));
  }

  private Optional<Statistics> statistics(Table table) {
    return table.isRetired()
        ? situation.storedStatistics(table.node())
        : Optional.ofNullable(situation.findStatistics(table.node()));
  }

  @Override
  public double rows(Table table) {
    return table.isChange()
        ? situation.delta(table.node()).size()
        : statistics(table).map(Statistics::rows).orElse(0L);
  }

  int width(Table table) {
    return statistics(table).map(known -> known.nullable().size()).orElse(0);
  }

  @Override
  public boolean canBeNull(Table table, int column) {
    return table.isScratch()
        || column >= width(table)
        || statistics(table).orElseThrow().nullable().get(column);
  }

  @Override
  public Optional<Profile> profile(Table table, Expr.Field column) {
    Table whole = table.isChange() ? Table.rows(table.node()) : table;
    // A new member of a recursion is read by its own rules, and has no table yet.
    return largestInput >= FEWEST_ROWS_TO_SAMPLE && !table.isScratch() && rows(whole) > 0
        ? profiles.of(whole, column, (long) rows(whole))
        : Optional.empty();
  }

  @Override
  public boolean isKey(Table table, List<Expr> columns) {
    boolean isCheap =
        rows(table) <= Math.max(FEWEST_ROWS_TO_SAMPLE, LARGEST_SHARE_TO_COUNT * largestInput);
    return (insists || isCheap) && profiles.isKey(table, columns);
  }
}
