package dev.consort.project.curation;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.project.RowPattern;
import dev.consort.project.sync.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rejections that keep nothing out: no derivation from present rows matches them. */
public final class StaleRejections {
  private StaleRejections() {}

  /** Those of the wanted relations. */
  public static void read(
      Program program,
      Predicate<Relation> wanted,
      Transaction transaction,
      Consumer<RowPattern> stale) {
    Map<String, Node> nodes = program.nodes();
    Set<String> sources =
        program.governance().rejections().stream()
            .map(Governance.Rejections::node)
            .collect(Collectors.toSet());
    for (Governance.Rejections rejections : program.governance().rejections()) {
      Relation relation = program.relation(rejections.relation()).orElseThrow();
      if (!wanted.test(relation)) {
        continue;
      }
      List<Type> types = Objects.requireNonNull(nodes.get(rejections.node())).types();
      Node rows =
          Objects.requireNonNull(
              nodes.getOrDefault(
                  NodeRole.Kind.DERIVED.nameIn(relation.node()), nodes.get(relation.node())));
      Node merged = nodes.get(NodeRole.Kind.MERGED.nameIn(relation.node()));
      List<Term> barred =
          Stream.concat(
                  rows.input().stream(), merged == null ? Stream.empty() : merged.input().stream())
              .flatMap(term -> barredBy(term, rejections.node(), types, sources).stream())
              .toList();

      Table matched = new Table(rejections.node(), "matched");
      Matching matching = new Matching(types, Collections.nCopies(types.size(), true));
      Query unmatched =
          Query.copies(
              types,
              List.of(matching.outside(matching.rowsOf(Table.rows(rejections.node())), matched)));
      transaction.read(
          new Query.Sorted(new Query.With(matched, Query.net(types, barred), unmatched)),
          row -> stale.accept(pattern(relation, rejections.columns(), row)));
    }
  }

  /** The rejections in {@code source} that the term would run into, were there no others. */
  private static Optional<Term> barredBy(
      Term written, String source, List<Type> types, Set<String> sources) {
    Term term = DeferFailures.ignored(written);
    Term barred = term;
    boolean found = false;
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Absent absent
          && absent.table().node().equals(source)) {
        barred =
            barred
                .withAtom(atom, Atom.scan(source))
                .where(absent.match())
                .withHead(Expr.fields(atom, types));
        found = true;
      } else if (term.atoms().get(atom) instanceof Atom.Absent absent
          && sources.contains(absent.table().node())) {
        barred = barred.withAtom(atom, Atom.absent(new Table(source, "nothing"), absent.match()));
      }
    }
    return found ? Optional.of(barred) : Optional.empty();
  }

  private static RowPattern pattern(
      Relation relation, List<Integer> columns, @Nullable Object[] values) {
    @Nullable Object[] stored = new Object[relation.storedTypes().size()];
    for (int index = 0; index < columns.size(); index++) {
      stored[columns.get(index)] = values[index];
    }
    List<@Nullable Object> row = Values.visible(relation, stored);
    Map<Integer, @Nullable Object> fixed = new TreeMap<>();
    columns.stream()
        .filter(column -> column < row.size())
        .forEach(column -> fixed.put(column, row.get(column)));
    return new RowPattern(relation.name(), fixed, Place.NOWHERE);
  }
}
