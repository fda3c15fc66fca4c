package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A binding that meets as many parts of a {@link TermParts} as any does.
 *
 * @param values by variable
 */
record NearestBinding(BitSet met, Map<Expr, @Nullable Object> values) {
  /** Each try is a query. Past this many, parts are added one by one for as long as they fit. */
  private static final int MOST_TRIES = 200;

  /** The least of so many bindings is taken, since parts that share nothing multiply. */
  private static final int SAMPLE = 1000;

  static NearestBinding of(TermParts body, Reader reader) {
    for (TermParts.Remainder rest : candidates(body)) {
      Optional<NearestBinding> found = bind(rest, reader);
      if (found.isPresent()) {
        return found.get();
      }
    }
    BitSet left = new BitSet();
    left.set(0, body.parts());
    NearestBinding best = bind(body.without(left), reader).orElseThrow();
    for (int part = 0; part < body.parts(); part++) {
      left.clear(part);
      Optional<NearestBinding> found = bind(body.without(left), reader);
      best = found.orElse(best);
      left.set(part, found.isEmpty());
    }
    return best;
  }

  /**
   * Those that meet the most parts first, then those that keep the most atoms, then the earliest.
   */
  private static List<TermParts.Remainder> candidates(TermParts body) {
    List<BitSet> omissions = new ArrayList<>(List.of(new BitSet()));
    int complete = 0;
    for (List<BitSet> level = List.copyOf(omissions); !level.isEmpty(); complete++) {
      level =
          level.stream().flatMap(left -> oneMore(left, body.parts())).limit(MOST_TRIES).toList();
      if (omissions.size() + level.size() > MOST_TRIES) {
        break;
      }
      omissions.addAll(level);
    }
    int least = body.parts() - complete;
    Set<BitSet> seen = new HashSet<>();
    return omissions.stream()
        .map(body::without)
        .filter(rest -> rest.met().cardinality() >= least && seen.add(rest.met()))
        .sorted(
            Comparator.comparing((TermParts.Remainder rest) -> -rest.met().cardinality())
                .thenComparing(
                    rest -> -rest.atoms().stream().filter(Atom.Scan.class::isInstance).count())
                .thenComparing(rest -> rest.met().stream().toArray(), Arrays::compare))
        .toList();
  }

  private static Stream<BitSet> oneMore(BitSet left, int parts) {
    return IntStream.range(left.length(), parts)
        .mapToObj(
            part -> {
              BitSet more = (BitSet) left.clone();
              more.set(part);
              return more;
            });
  }

  private static Optional<NearestBinding> bind(TermParts.Remainder rest, Reader reader) {
    List<Expr> variables = List.copyOf(rest.values().keySet());
    List<Expr> head =
        Stream.concat(
                rest.values().values().stream().map(Reader::portable), Stream.of(Expr.of(true)))
            .toList();
    Term term = Term.of(rest.atoms(), rest.conditions(), head);
    Query sample = new Query.Limited(Query.copies(term.types(), List.of(term)), SAMPLE);
    List<NearestBinding> found = new ArrayList<>();
    reader.transaction.read(
        new Query.Limited(new Query.Sorted(sample), 1),
        row -> {
          Map<Expr, @Nullable Object> values = new HashMap<>();
          IntStream.range(0, variables.size())
              .forEach(index -> values.put(variables.get(index), row[index]));
          found.add(new NearestBinding(rest.met(), values));
        });
    return found.stream().findFirst();
  }
}
