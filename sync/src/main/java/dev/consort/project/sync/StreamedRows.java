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
import dev.consort.engine.tables.RowEdit;
import dev.consort.engine.tables.StreamDoubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
 * <p>The stream gives only the key of a row that is replaced. So edits are gathered, the rows with
 * their keys' numbers are fetched, and the edits are then played on those in order. That happens in
 * batches, whose results wait in the project's database, so a transaction may be of any size.
 */
final class StreamedRows {
  private static final int BATCH_EDITS = 50_000;
  private static final long BATCH_BYTES = 8 << 20;

  /** From so many edits on, the rows that they replace are not worth a trip through the JVM. */
  private static final int MANY_EDITS = 1_000;

  /** A short edit may replace a row with long values, so the rows fetched have their own limit. */
  private static final long MOST_FETCHED_CHARACTERS = 32 << 20;

  private static final String UNMATCHED = "a change did not match exactly one row of the last copy";

  private final Update update;
  private final ReplicatedTable table;
  private final Node source;
  private final int width;
  private final NumberedSteps steps;
  private final List<Type> numbered;
  private final Table streamed;
  private final NullsSeen nulls;
  private final List<RowEdit> edits = new ArrayList<>();

  /** Numbered rows, each followed by its weight. */
  private final List<@Nullable Object[]> lines = new ArrayList<>();

  private long editBytes;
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
        edits.add(table.read(change));
        editBytes += change.bytes();
        if (edits.size() == BATCH_EDITS || editBytes > BATCH_BYTES) {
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
    if (edits.isEmpty()) {
      return;
    }
    if (edits.size() >= MANY_EDITS && needNoEarlierRows()) {
      playInDatabase();
    } else {
      playOn(fetchReplaced());
    }
    edits.clear();
    editBytes = 0;
  }

  /**
   * Whether each edit names by its key a row that no other has touched, and takes nothing of it.
   */
  private boolean needNoEarlierRows() {
    Set<@Nullable Object> touched = new HashSet<>();
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      @Nullable Object[] after = edit.after();
      if (before != null && (edit.isBeforeWhole() || !touched.add(before[width]))) {
        return false;
      }
      if (after != null) {
        touched.add(after[width]);
        if (Arrays.asList(after).contains(RowEdit.UNCHANGED)) {
          return false;
        }
      }
    }
    return true;
  }

  private void playInDatabase() {
    List<Object> numbers = new ArrayList<>();
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      @Nullable Object[] after = edit.after();
      if (before != null) {
        numbers.add(Objects.requireNonNull(before[width]));
      }
      if (after != null) {
        nulls.look(after);
        addLine(after, 1);
      }
    }
    if (numbers.isEmpty()) {
      return;
    }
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
      throw new StreamDoubt(UNMATCHED);
    }
  }

  private void playOn(Map<Object, List<@Nullable Object[]>> present) {
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      if (before != null) {
        before = edit.isBeforeWhole() ? before : takeOnly(present.get(before[width]));
        addLine(before, -1);
      }
      @Nullable Object[] after = edit.after();
      if (after != null) {
        fillUnchanged(after, before);
        nulls.look(after);
        addLine(after, 1);
        List<@Nullable Object[]> withSameNumber = present.get(after[width]);
        if (withSameNumber != null) {
          withSameNumber.add(after);
        }
      }
    }
  }

  private static @Nullable Object[] takeOnly(@Nullable List<@Nullable Object[]> rows) {
    if (rows == null || rows.size() != 1) {
      throw new StreamDoubt(UNMATCHED);
    }
    return rows.remove(0);
  }

  @SuppressWarnings("ReferenceEquality")
  private void fillUnchanged(@Nullable Object[] row, @Nullable Object @Nullable [] before) {
    for (int column = 0; column < width; column++) {
      if (row[column] == RowEdit.UNCHANGED) {
        if (before == null || before[column] == RowEdit.UNCHANGED) {
          throw new StreamDoubt("a change came without one of its values");
        }
        row[column] = before[column];
      }
    }
  }

  private void addLine(@Nullable Object[] row, long weight) {
    @Nullable Object[] line = Arrays.copyOf(row, width + 2);
    line[width + 1] = weight;
    lines.add(line);
  }

  /** By number, the rows that the gathered edits may replace, as earlier batches have left them. */
  private Map<Object, List<@Nullable Object[]>> fetchReplaced() {
    Map<Object, List<@Nullable Object[]>> present = new HashMap<>();
    for (RowEdit edit : edits) {
      @Nullable Object[] before = edit.before();
      if (before != null && !edit.isBeforeWhole()) {
        present.computeIfAbsent(
            Objects.requireNonNull(before[width]), unused -> new ArrayList<>(1));
      }
    }
    if (present.isEmpty()) {
      return present;
    }

    want(present.keySet());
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

  private void want(Collection<Object> numbers) {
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
