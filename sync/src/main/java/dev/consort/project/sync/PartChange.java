package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import java.util.List;
import java.util.stream.Stream;

/**
 * A change to a source whose rows end in the number of their part.
 *
 * @param numbered gives the netted change, with those numbers
 * @param nulls per column of the source, whether the change brings a null
 */
record PartChange(Node source, Query numbered, List<Boolean> nulls) {
  void apply(Update update, String reason) {
    List<Type> types = numbered.types();
    Table moved = new Table(source.name(), "moved");
    Table netted = new Table(source.name(), "netted");
    update.compute(moved, numbered);
    update.compute(
        netted,
        Query.net(source.types(), List.of(Term.copying(Atom.weighted(moved), source.types()))));

    Delta delta = update.transaction().measure(netted);
    update.recordLoad(source, delta, nulls, reason);
    List<Boolean> nullable =
        Stream.concat(
                update.situation().statistics(source.name()).nullable().stream(), Stream.of(false))
            .toList();
    update.alter(
        List.of(
            new Step.Apply(
                Table.rows(source.name()),
                moved,
                types,
                new Matching(types, nullable).between(0, 1))));
    if (!delta.isEmpty()) {
      // Otherwise this may be no new version, and the change table still holds the last one's diff.
      update.alter(
          List.of(
              new Step.Compute(
                  Table.change(source.name()), Query.talliedRowsOf(netted, source.types()))));
    }
  }
}
