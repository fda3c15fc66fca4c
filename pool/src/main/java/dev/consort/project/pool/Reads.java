package dev.consort.project.pool;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.List;
import java.util.stream.Stream;

/** Finds the nodes whose stored rows a plan may scan. */
final class Reads {
  private Reads() {}

  static List<String> of(List<Step> steps) {
    return tables(steps)
        .filter(table -> table.isRows())
        .map(Table::node)
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<Table> tables(List<Step> steps) {
    return steps.stream().flatMap(Reads::tables);
  }

  private static Stream<Table> tables(Step step) {
    if (step instanceof Step.Compute compute) {
      return tables(compute.query());
    }
    if (step instanceof Step.Append append) {
      return tables(append.query());
    }
    if (step instanceof Step.Take take) {
      return Stream.of(take.target());
    }
    if (step instanceof Step.Recount recount) {
      return Stream.concat(Stream.of(recount.set()), tables(recount.counts()));
    }
    if (step instanceof Step.Choose choose) {
      return Stream.concat(tables(choose.then()), tables(choose.otherwise()));
    }
    if (step instanceof Step.Loop loop) {
      Step.Bound bound = loop.bound();
      return Stream.concat(
          tables(loop.body()), tables(bound == null ? List.of() : bound.instead()));
    }
    return Stream.empty();
  }

  static Stream<Table> tables(Query query) {
    if (query instanceof Query.Sum sum) {
      return sum.terms().stream().flatMap(Term::reads).map(Atom.Read::table);
    }
    if (query instanceof Query.With with) {
      return Stream.concat(tables(with.definition()), tables(with.body()));
    }
    if (query instanceof GroupedQuery grouped) {
      return tables(grouped.input());
    }
    if (query instanceof Query.Limited limited) {
      return tables(limited.query());
    }
    if (query instanceof Query.Sorted sorted) {
      return tables(sorted.query());
    }
    throw new IllegalArgumentException("no query is planned with " + query);
  }
}
