package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.replication.StreamMessage;
import dev.consort.engine.tables.ReplicatedTable;
import dev.consort.engine.tables.StreamDoubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one table's streamed edits into a change of its source.
 *
 * <p>The stream gives only the key of a row that is replaced. So edits are gathered, and the rows
 * with their keys' numbers are looked up. That happens in batches, whose results wait in the
 * project's database, so a transaction may be of any size.
 */
final class StreamedRows {
  /** So many replaced rows stay in the database, unless the edits need their values. */
  private static final int MANY_REPLACED = 1_000;

  /** A short edit may replace a row with long values, so the rows fetched have their own limit. */
  private static final long MOST_FETCHED_CHARACTERS = 32 << 20;

  private final Update update;
  private final ReplicatedTable table;
  private final Node source;
  private final int width;
  private final NumberedSteps steps;
  private final List<Type> numbered;
  private final Table streamed;
  private final NullsSeen nulls;
  private final GatheredEdits edits;

  /** Numbered rows, each followed by its weight. */
  private final List<@Nullable Object[]> lines = new ArrayList<>();

  private boolean hasStaged;
  private Optional<String> doubt;

  StreamedRows(Update update, Relation relation, ReplicatedTable table, Optional<String> doubt) {
    this.update = update;
    this.table = table;
    this.source = update.node(update.program().sourceNode(relation));
    this.width = source.types().size();
    this.steps = update.outline().numberedSteps(source);
    this.numbered = steps.types();
    this.streamed = new Table(source.name(), "streamed");
    this.nulls = new NullsSeen(width);
    this.edits = new GatheredEdits(width);
    this.doubt = doubt;
  }

  /** Takes any message of the stream, and ignores those about other tables. */
  void accept(StreamMessage message) {
    if (doubt.isPresent()) {
      return;
    }
    try {
      if (message instanceof StreamMessage.RowChange change
          && table.includes(change.table().id())) {
        edits.add(table.read(change), change.bytes());
        if (edits.isFull()) {
          play();
          stage();
        }
      } else if (message instanceof StreamMessage.Truncation truncation
          && truncation.tables().stream().anyMatch(table::includes)) {
        throw new StreamDoubt("it was truncated");
      }
    } catch (StreamDoubt found) {
      giveUp(found);
    }
  }

  /** Ends the edits. Says why the table must be compared in full instead, if it must. */
  Optional<String> finish() {
    try {
      play();
    } catch (StreamDoubt found) {
      giveUp(found);
    }
    return doubt;
  }

  /** Makes the edits the source's change. */
  void load() {
    String reason = "read the stream of " + table.name();
    if (hasStaged
        || !(lines.isEmpty()
            || update.sources().tryAddNumbered(source, lines, nulls.columns(), reason))) {
      update.sources().addNumbered(source, change(), nulls.columns(), reason);
    }
  }

  /** The netted change of the numbered rows. */
  Query change() {
    stage();
    return new WeightedLines(streamed, numbered).sum(Query.Form.NET);
  }

  /** Leaves nothing behind for another reading in the same transaction. */
  void discard() {
    edits.clear();
    lines.clear();
    if (hasStaged) {
      update.run(List.of(new Step.Drop(streamed)));
      hasStaged = false;
    }
  }

  private void giveUp(StreamDoubt found) {
    doubt = Optional.of("since " + found.getMessage());
    discard();
  }

  private void play() {
    Set<Object> numbers = edits.replacedNumbers();
    if (numbers.size() >= MANY_REPLACED && edits.areIndependent()) {
      edits.giveNewRows(row -> addLine(row, 1));
      stageReplaced(numbers);
    } else {
      edits.playOn(fetchReplaced(numbers), this::addLine);
    }
    edits.clear();
  }

  private void stageReplaced(Set<Object> numbers) {
    Table replaced = new Table(source.name(), "replaced");
    want(numbers);
    update.compute(replaced, wantedRows());
    boolean matches = update.transaction().measure(replaced).equals(new Delta(numbers.size(), 0));
    stage();
    Term gone = Term.copying(Atom.scan(replaced), numbered).giving(Expr.of(-1));
    update.run(
        List.of(
            new Step.Append(streamed, Query.copies(gone.types(), List.of(gone))),
            new Step.Drop(replaced),
            new Step.Drop(steps.wanted())));
    if (!matches) {
      throw new StreamDoubt(GatheredEdits.UNMATCHED);
    }
  }

  private void addLine(@Nullable Object[] row, long weight) {
    if (weight > 0) {
      nulls.look(row);
    }
    @Nullable Object[] line = Arrays.copyOf(row, width + 2);
    line[width + 1] = weight;
    lines.add(line);
  }

  /** By number, the rows that the gathered edits may replace, as earlier batches have left them. */
  private Map<Object, List<@Nullable Object[]>> fetchReplaced(Set<Object> numbers) {
    Map<Object, List<@Nullable Object[]>> present = new HashMap<>();
    if (numbers.isEmpty()) {
      return present;
    }
    numbers.forEach(number -> present.put(number, new ArrayList<>(1)));
    want(numbers);
    var characters = new AtomicLong();
    update
        .transaction()
        .read(
            wantedRows(),
            row -> {
              if (characters.addAndGet(length(row)) > MOST_FETCHED_CHARACTERS) {
                return;
              }
              for (long copy = (Long) Objects.requireNonNull(row[width + 1]); copy > 0; copy--) {
                Objects.requireNonNull(present.get(row[width])).add(row.clone());
              }
            });
    update.run(steps.droppingWanted());
    if (characters.get() > MOST_FETCHED_CHARACTERS) {
      throw new StreamDoubt("the rows that it replaced are too large to hold");
    }
    return present;
  }

  private void want(Set<Object> numbers) {
    update
        .transaction()
        .load(
            steps.wanted(),
            List.of(Type.INT),
            sink -> numbers.forEach(number -> sink.accept(new Object[] {number})));
  }

  private static long length(@Nullable Object[] row) {
    long length = 0;
    for (Object value : row) {
      length += value == null || value instanceof Number ? 0 : value.toString().length();
    }
    return length;
  }

  private Query wantedRows() {
    Table stored = update.sources().storedRows(source);
    if (!hasStaged) {
      return steps.finding(stored);
    }
    Table earlier = new Table(source.name(), "earlier");
    Term weighted = steps.wantedOf(streamed).giving(new Expr.Field(0, width + 1, Type.INT));
    return new Query.With(
        earlier,
        Query.tallied(numbered, List.of(weighted)),
        Query.net(
            numbered,
            List.of(steps.wantedOf(stored), Term.copying(Atom.weighted(earlier), numbered))));
  }

  private void stage() {
    List<Type> types = Stream.concat(numbered.stream(), Stream.of(Type.INT)).toList();
    update.transaction().load(streamed, types, lines::forEach);
    lines.clear();
    hasStaged = true;
  }
}
