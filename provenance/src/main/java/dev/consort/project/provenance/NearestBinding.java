package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** The least of so many bindings are taken, since parts that share nothing multiply. */
  private static final int SAMPLE = 1000;

  private static final Comparator<TermParts.Remainder> NEAREST_FIRST =
      Comparator.comparing((TermParts.Remainder rest) -> -rest.met().cardinality())
          .thenComparing(
              rest -> -rest.atoms().stream().filter(Atom.Scan.class::isInstance).count());

  private static final Table PARTNERS = new Table("#why", "partners");

  /**
   * Those that are equally near, of which there is at least one. First come those whose missing row
   * has no partner at all: an animal that has no standard name is a likelier cause than one that
   * has another.
   */
  static List<NearestBinding> of(TermParts body, Reader reader) {
    List<NearestBinding> orphans = new ArrayList<>();
    List<NearestBinding> all = new ArrayList<>();
    TermParts.Remainder nearest = null;
    for (TermParts.Remainder rest : candidates(body)) {
      if (nearest != null && NEAREST_FIRST.compare(nearest, rest) < 0) {
        break;
      }
      List<NearestBinding> found = bind(rest, reader);
      if (!found.isEmpty()) {
        nearest = rest;
        all.addAll(found);
        if (found.size() > 1) {
          orphans.addAll(withoutPartner(body, rest, reader));
        }
      }
    }
    return all.isEmpty()
        ? List.of(greedy(body, reader))
        : Stream.concat(orphans.stream(), all.stream()).distinct().toList();
  }

  private static NearestBinding greedy(TermParts body, Reader reader) {
    BitSet left = new BitSet();
    left.set(0, body.parts());
    NearestBinding best = bind(body.without(left), reader).get(0);
    for (int part = 0; part < body.parts(); part++) {
      left.clear(part);
      List<NearestBinding> found = bind(body.without(left), reader);
      best = found.isEmpty() ? best : found.get(0);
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
        .sorted(NEAREST_FIRST.thenComparing(rest -> rest.met().stream().toArray(), Arrays::compare))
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

  private static List<NearestBinding> bind(TermParts.Remainder rest, Reader reader) {
    return read(rest, sample(bindings(rest)), reader);
  }

  /** The bindings for which the first scan that is left out has no row that joins with them. */
  private static List<NearestBinding> withoutPartner(
      TermParts body, TermParts.Remainder rest, Reader reader) {
    for (int atom = 0; atom < body.atoms.size(); atom++) {
      List<Expr> joined =
          body.fields(atom).stream()
              .filter(field -> rest.values().get(body.variable(field)) instanceof Expr.Field)
              .toList();
      if (!rest.met().get(atom)
          && body.atoms.get(atom) instanceof Atom.Scan scan
          && !joined.isEmpty()) {
        Term partners =
            Term.of(
                List.of(scan),
                List.of(),
                joined.stream()
                    .map(
                        each ->
                            each.substitute(
                                field -> new Expr.Field(0, field.column(), field.type())))
                    .toList());
        List<Expr> match = new ArrayList<>();
        for (Expr field : joined) {
          match.add(
              Expr.test(
                  Function.EQUAL,
                  Objects.requireNonNull(rest.values().get(body.variable(field))),
                  new Expr.Field(rest.atoms().size(), match.size(), field.type())));
        }
        Query orphans = sample(bindings(rest).joining(Atom.absent(PARTNERS, match)));
        return read(
            rest,
            new Query.With(PARTNERS, Query.net(partners.types(), List.of(partners)), orphans),
            reader);
      }
    }
    return List.of();
  }

  private static Term bindings(TermParts.Remainder rest) {
    return Term.of(
        rest.atoms(),
        rest.conditions(),
        Stream.concat(rest.values().values().stream(), Stream.of(Expr.of(true))).toList());
  }

  private static Query sample(Term term) {
    return new Query.Limited(Query.copies(term.types(), List.of(term)), SAMPLE);
  }

  private static List<NearestBinding> read(TermParts.Remainder rest, Query sample, Reader reader) {
    List<Expr> variables = List.copyOf(rest.values().keySet());
    Set<NearestBinding> found = new LinkedHashSet<>();
    reader.transaction.read(
        new Query.Sorted(sample),
        row -> {
          Map<Expr, @Nullable Object> values = new HashMap<>();
          IntStream.range(0, variables.size())
              .forEach(index -> values.put(variables.get(index), row[index]));
          found.add(new NearestBinding(rest.met(), values));
        });
    return List.copyOf(found);
  }
}
