package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An earlier change to a kept source, carried over to its present columns as its rows were. */
public final class RetypedChange {
  private final ColumnMapping mapping;

  public RetypedChange(Relation then, Relation now) {
    this.mapping = new ColumnMapping(then, now);
  }

  /** Why no row can be carried over, if none can. */
  public Optional<String> loss() {
    return mapping.loss();
  }

  /**
   * Streams each row and its weight. A value that does not fit is a failure of the category {@link
   * Problem.Category#EVALUATION}.
   */
  public void read(
      Query change, Transaction transaction, BiConsumer<List<@Nullable Object>, Long> rows) {
    // The change is stored first, so that no row which cancels is converted.
    Table then = new Table(mapping.before().node(), "then");
    Table now = new Table(mapping.before().node(), "now");
    Term converted = Term.of(List.of(Atom.weighted(then)), List.of(), mapping.values());
    List<Type> types = converted.types();
    transaction.run(
        List.of(
            new Step.Compute(then, change),
            new Step.Compute(now, Query.net(types, List.of(converted)))));
    int width = types.size();
    transaction.read(
        Query.talliedRowsOf(now, types),
        row ->
            rows.accept(
                Arrays.asList(Arrays.copyOf(row, width)),
                (Long) Objects.requireNonNull(row[width])));
  }
}
