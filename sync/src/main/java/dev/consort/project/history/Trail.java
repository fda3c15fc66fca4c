package dev.consort.project.history;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one source over several links. Its change is gathered in the database. */
public final class Trail {
  private static final int MOST_HELD = 20_000;

  private final Transaction transaction;
  private final String source;
  private final List<Type> types;
  private final List<@Nullable Object[]> held = new ArrayList<>();
  private final List<Piece> pieces = new ArrayList<>();
  private final List<Boolean> nullable;
  private String heir;
  private String lastKey;
  private long heldBytes;
  private boolean hasStaged;
  private boolean hasRows;

  Trail(Transaction transaction, String source, List<Type> types) {
    this.transaction = transaction;
    this.source = source;
    this.heir = source;
    this.lastKey = source;
    this.types = types;
    this.nullable = new ArrayList<>(Collections.nCopies(types.size(), false));
  }

  /** Its key in the earliest version. */
  public String source() {
    return source;
  }

  /** Its key in the latest version, or the empty text. */
  public String heir() {
    return heir;
  }

  /** The same or, if it has been removed or given other types, the key that it had until then. */
  public String lastKey() {
    return lastKey;
  }

  public List<Type> types() {
    return types;
  }

  /** Per column, whether the change may hold a null. */
  public List<Boolean> nullable() {
    return List.copyOf(nullable);
  }

  /** The netted change, or with a sign of -1 its reverse. Run it before asking another trail. */
  public Query change(int sign) {
    return sum(pieces, sign);
  }

  /** The reverse of the change, if it is a few rows at hand. Each is followed by its weight. */
  public Optional<List<@Nullable Object[]>> fewReversed() {
    return fewRows()
        .filter(rows -> pieces.isEmpty() && !rows.isEmpty())
        .map(rows -> rows.stream().map(this::reversed).toList());
  }

  private @Nullable Object[] reversed(@Nullable Object[] row) {
    @Nullable Object[] reversed = Arrays.copyOf(row, types.size() + 1);
    reversed[types.size()] = -(Long) Objects.requireNonNull(row[types.size()]);
    return reversed;
  }

  /** Streams the netted change in order: each row, and its weight. */
  public void read(BiConsumer<List<@Nullable Object>, Long> rows) {
    transaction.read(
        new Query.Sorted(change(1)),
        row ->
            rows.accept(
                Arrays.asList(Arrays.copyOf(row, types.size())),
                (Long) Objects.requireNonNull(row[types.size()])));
  }

  /** Whether no link had a row for it. */
  public boolean isEmpty() {
    return !hasRows;
  }

  void add(SourceDelta delta) {
    hasRows |= !delta.rows().isEmpty() || !delta.pieces().isEmpty();
    heir = delta.heir();
    lastKey = heir.isEmpty() ? delta.source() : heir;
    pieces.addAll(delta.pieces());
    held.addAll(delta.rows());
    heldBytes += SourceDelta.bytes(delta.rows(), types.size());
    for (int column = 0; column < types.size(); column++) {
      boolean holdsNull = nullable.get(column);
      for (Piece piece : delta.pieces()) {
        holdsNull |= piece.nullable().get(column);
      }
      for (@Nullable Object[] row : delta.rows()) {
        holdsNull |= row[column] == null;
      }
      nullable.set(column, holdsNull);
    }
    if (held.size() >= MOST_HELD || heldBytes >= MOST_HELD * 200L) {
      stage();
    }
  }

  List<Piece> pieces() {
    return pieces;
  }

  /** The rows that came in links, if those are still at hand and few enough for one link. */
  Optional<List<@Nullable Object[]>> fewRows() {
    return !hasStaged && SourceDelta.fitInLink(held, types.size())
        ? Optional.of(held)
        : Optional.empty();
  }

  /** Computes a scratch table of the sum of some pieces and of the rows that came in links. */
  Table sum(List<Piece> chosen) {
    transaction.run(List.of(new Step.Compute(scratch("sum"), sum(chosen, 1))));
    return scratch("sum");
  }

  private Query sum(List<Piece> chosen, int sign) {
    stage();
    List<Term> terms = new ArrayList<>();
    terms.add(
        Term.copying(Atom.scan(scratch("lines")), types)
            .giving(new Expr.Field(0, types.size(), Type.INT)));
    terms.addAll(new HistoryTables(transaction).rowsOf(chosen, types));
    Table weighted = scratch("weighted");
    Query netted =
        Query.net(types, List.of(Term.copying(Atom.weighted(weighted), types).times(sign)));
    return new Query.With(weighted, Query.tallied(types, terms), netted);
  }

  private void stage() {
    if (!hasStaged) {
      transaction.run(List.of(new Step.Drop(scratch("lines"))));
    }
    hasStaged = true;
    transaction.load(
        scratch("lines"),
        Stream.concat(types.stream(), Stream.of(Type.INT)).toList(),
        sink -> held.forEach(row -> sink.accept(row)));
    held.clear();
    heldBytes = 0;
  }

  private Table scratch(String part) {
    return new Table(source + LinkLog.TABLE, part);
  }
}
