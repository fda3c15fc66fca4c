package dev.consort.rules.trust;

import static dev.consort.algebra.NodeRole.Kind.ACCEPTED;
import static dev.consort.algebra.NodeRole.Kind.REJECTED;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Decisions;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One relation's decisions as data. Accepted rows are one more source of its rows. Rejections are
 * sources too, one per choice of fixed columns, in which every derivation must find no match.
 */
final class Curation {
  private final List<Governance.Rejections> rejections = new ArrayList<>();
  private final @Nullable Term accepted;

  Curation(
      Relation relation,
      List<WrittenRow> accepts,
      List<WrittenRow> rejects,
      GovernedNodes definitions) {
    List<Type> types = relation.storedTypes();
    if (accepts.isEmpty()) {
      accepted = null;
    } else {
      String source =
          definitions.written(
              ACCEPTED.nameIn(relation.node()),
              ACCEPTED.in(relation.node()),
              types,
              accepts.stream().map(row -> WrittenCell.stored(row.cells(), relation)));
      accepted =
          Term.copying(Atom.scan(source), types)
              .from(new Origin("", Relation.peerOf(relation.node()), accepts.get(0).place()));
    }

    Map<List<Integer>, List<WrittenRow>> byShape =
        new TreeMap<>(Comparator.comparing(Object::toString));
    rejects.forEach(
        pattern ->
            byShape
                .computeIfAbsent(Decisions.fixedColumns(pattern), shape -> new ArrayList<>())
                .add(pattern));
    byShape.forEach(
        (fixed, patterns) -> {
          List<Integer> columns = relation.withHidden(fixed);
          String name =
              REJECTED.nameIn(relation.node())
                  + fixed.stream().map(column -> "_" + column).collect(Collectors.joining());
          definitions.written(
              name,
              REJECTED.in(relation.node()),
              fixed.isEmpty() ? List.of(Type.BOOL) : GovernedNodes.pick(types, columns),
              patterns.stream()
                  .map(
                      pattern ->
                          fixed.isEmpty()
                              ? List.of(true)
                              : GovernedNodes.pick(
                                  WrittenCell.stored(pattern.cells(), relation), columns)));
          rejections.add(new Governance.Rejections(relation.node(), columns, name));
        });
  }

  boolean isEmpty() {
    return accepted == null && rejections.isEmpty();
  }

  List<Governance.Rejections> rejections() {
    return rejections;
  }

  /** The term that gives the accepted rows, if there are any. */
  Optional<Term> accepted() {
    return Optional.ofNullable(accepted);
  }

  Term withoutRejected(Term term) {
    Term kept = term;
    for (Governance.Rejections shape : rejections) {
      kept =
          GovernedNodes.outside(
              kept, GovernedNodes.pick(term.head(), shape.columns()), shape.node());
    }
    return kept;
  }
}
