package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The steps by which a source with numbered rows takes in a change. A stream repeats them thousands
 * of times a second, and an engine recognises the same objects without comparing them.
 */
final class NumberedSteps {
  private final Node source;
  private final List<Type> numbered;
  private final Map<Table, Step> keepings = new HashMap<>();
  private final Map<List<Boolean>, Step> applications = new HashMap<>();
  private final Map<Table, Query> findings = new HashMap<>();
  private final List<Step> droppingWanted;

  NumberedSteps(Node source) {
    this.source = source;
    this.numbered = PartLoader.numbered(source);
    this.droppingWanted = List.of(new Step.Drop(wanted()));
  }

  /** The source's types, and then that of the number. */
  List<Type> types() {
    return numbered;
  }

  /** Holds the netted change of the numbered rows. */
  Table moved() {
    return new Table(source.name(), "moved");
  }

  /** Holds the numbers whose rows are looked for. */
  Table wanted() {
    return new Table(source.name(), "wanted");
  }

  List<Step> droppingWanted() {
    return droppingWanted;
  }

  /** Makes a netted table the source's change. */
  Step keeping(Table netted) {
    return keepings.computeIfAbsent(
        netted,
        unused ->
            new Step.Compute(
                Table.change(source.name()), Query.talliedRowsOf(netted, source.types())));
  }

  /** Adds {@link #moved} to the stored rows. */
  Step applying(List<Boolean> nullable) {
    return applications.computeIfAbsent(
        nullable,
        unused -> {
          var matching =
              new Matching(numbered, Stream.concat(nullable.stream(), Stream.of(false)).toList());
          return new Step.Apply(
              Table.rows(source.name()), moved(), numbered, matching.between(0, 1));
        });
  }

  /** The rows of a table whose numbers are {@link #wanted}, netted. */
  Query finding(Table rows) {
    return findings.computeIfAbsent(rows, unused -> Query.net(numbered, List.of(wantedOf(rows))));
  }

  Term wantedOf(Table rows) {
    Expr number = new Expr.Field(0, source.types().size(), Type.INT);
    return Term.copying(Atom.scan(rows), numbered)
        .joining(Atom.scan(wanted()))
        .where(Expr.test(Function.EQUAL, number, new Expr.Field(1, 0, Type.INT)));
  }
}
