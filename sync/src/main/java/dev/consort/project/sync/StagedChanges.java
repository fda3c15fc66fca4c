package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.Matching;
import dev.consort.project.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kept source's pending changes, each staged with its weight and the line that it came from.
 */
final class StagedChanges {
  private static final int BATCH_ROWS = 20_000;
  private static final long BATCH_CHARACTERS = 4_000_000;

  private final Update update;
  private final Relation source;
  private final Node node;
  private final List<Type> types;
  private final NullsSeen nulls;
  private final List<@Nullable Object[]> batch = new ArrayList<>();
  private long batchCharacters;
  private boolean hasFlushed;
  private String file = "";

  StagedChanges(Update update, ProgramOutline.KeptTable table) {
    this.update = update;
    this.source = table.relation();
    this.node = table.node();
    this.types = node.types();
    this.nulls = new NullsSeen(types.size());
  }

  Relation source() {
    return source;
  }

  void add(Change change) {
    @Nullable Object[] row = new Object[types.size() + 2];
    for (int column = 0; column < types.size(); column++) {
      row[column] = Values.fit(change.row().get(column), source, column, change.place());
      batchCharacters += row[column] instanceof String text ? text.length() : 0;
    }
    row[types.size()] = change.weight();
    row[types.size() + 1] = change.place().line();
    if (change.weight() < 0) {
      file = change.place().file();
    }
    nulls.look(row);
    batch.add(row);
    if (batch.size() == BATCH_ROWS || batchCharacters > BATCH_CHARACTERS) {
      flush();
    }
  }

  void apply() {
    Transaction transaction = update.transaction();
    Table change = Table.change(node.name());
    List<@Nullable Object[]> atHand = hasFlushed ? List.of() : List.copyOf(batch);
    if (hasFlushed || !transaction.tryWriteChange(change, types, batch)) {
      flush();
      update.compute(change, new WeightedLines(staged(), types).sum(Query.Form.NET));
    }
    Delta delta = update.sources().record(node, change, nulls.columns(), "");
    update.recording().knows(node, atHand);
    Step.Apply apply = update.sources().applying(node);
    Table removed = new Table(node.name(), "removed");
    OptionalLong found = transaction.tryApply(apply, removed);
    if (found.orElse(0) < delta.deleted()) {
      requireWithin(found.isPresent() ? removed : apply.bag(), change);
    }
    if (found.isEmpty()) {
      update.run(List.of(apply));
    }
  }

  private Table staged() {
    return new Table(node.name(), "staged");
  }

  private void flush() {
    if (!batch.isEmpty()) {
      List<Type> stagedTypes =
          Stream.concat(types.stream(), Stream.of(Type.INT, Type.INT)).toList();
      update.transaction().load(staged(), stagedTypes, batch::forEach);
      hasFlushed = true;
      batch.clear();
      batchCharacters = 0;
    }
  }

  /** Fails unless a table has every copy that the change deletes. */
  private void requireWithin(Table present, Table change) {
    Matching matching = new Matching(types, update.situation().statistics(node.name()).nullable());
    Table after = new Table(node.name(), "after");
    Term deletions =
        Term.copying(Atom.weighted(change), types).where(isNegative(Expr.Field.tally(0)));
    Term copies =
        matching.within(matching.rowsOf(present), change).where(isNegative(Expr.Field.tally(1)));
    Query left = Query.net(types, List.of(deletions, copies));
    if (!hasNegativeRow(after, left)) {
      return;
    }
    flush();
    Term lacking =
        matching
            .within(matching.rowsOf(after), staged())
            .where(
                List.of(
                    isNegative(Expr.Field.tally(0)),
                    isNegative(new Expr.Field(1, types.size(), Type.INT))));
    List<Expr> head = new ArrayList<>(List.of(new Expr.Field(1, types.size() + 1, Type.INT)));
    head.addAll(lacking.head());
    Term byLine = lacking.withHead(head);
    Query first =
        new Query.Limited(new Query.Sorted(Query.copies(byLine.types(), List.of(byLine))), 1);
    update
        .transaction()
        .read(
            new Query.With(after, left, first),
            row -> {
              String fact = Values.fact(source, Arrays.asList(row).subList(1, row.length));
              throw Problem.of(
                      Problem.Category.INPUT,
                      "cannot delete " + fact + ": that row is not there, or has too few copies")
                  .coded(Problem.Code.NO_SUCH_ROW)
                  .at(new Place(file, (Long) Objects.requireNonNull(row[0]), 0, 0))
                  .exception();
            });
  }

  /** Much cheaper than finding the line to blame, which most writes never need. */
  private boolean hasNegativeRow(Table name, Query netted) {
    List<Expr> negative = List.of(isNegative(Expr.Field.tally(0)));
    Term found = Term.of(List.of(Atom.scan(name)), negative, List.of(Expr.of(true)));
    Query any = new Query.Limited(Query.copies(found.types(), List.of(found)), 1);
    boolean[] seen = {false};
    update.transaction().read(new Query.With(name, netted, any), row -> seen[0] = true);
    return seen[0];
  }

  private static Expr isNegative(Expr weight) {
    return Expr.test(Function.LESS, weight, Expr.of(0));
  }
}
