package dev.consort.project.provenance.semirings;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The semirings of polynomials over source rows, each of which forgets something of the first. */
public enum Model implements Semiring<Polynomial> {
  /** N[X]: every derivation, and how often it uses each row. */
  POLYNOMIAL,
  /** B[X]: without coefficients. */
  BOOLEAN_POLYNOMIAL,
  /** Without powers. */
  TRIO,
  /** Without either: the sets of rows that derivations use. */
  WHY,
  /** One set, of all the rows that any derivation uses. */
  LINEAGE,
  /** Only the sets that contain no other. */
  POSBOOL;

  /** The terms of a result, and a fiftieth of the pairs of terms in one product. */
  public static final int MOST_TERMS = 20_000;

  /** A polynomial would have more than {@link #MOST_TERMS} terms. */
  public static final class TooLargeException extends ArithmeticException {
    private static final long serialVersionUID = 1;

    TooLargeException() {
      super("a polynomial has more than " + MOST_TERMS + " terms");
    }
  }

  public boolean hasCoefficients() {
    return this == POLYNOMIAL || this == TRIO;
  }

  public boolean hasPowers() {
    return this == POLYNOMIAL || this == BOOLEAN_POLYNOMIAL;
  }

  @Override
  public Polynomial zero() {
    return Polynomial.ZERO;
  }

  @Override
  public Polynomial one() {
    return Polynomial.ONE;
  }

  @Override
  public Polynomial plus(Polynomial left, Polynomial right) {
    SortedMap<Monomial, BigInteger> sum = new TreeMap<>(left.terms());
    right.terms().forEach((monomial, coefficient) -> add(sum, monomial, coefficient));
    return reduced(sum);
  }

  @Override
  public Polynomial times(Polynomial left, Polynomial right) {
    if ((long) left.terms().size() * right.terms().size() > 50L * MOST_TERMS) {
      throw new TooLargeException();
    }
    SortedMap<Monomial, BigInteger> product = new TreeMap<>();
    for (var first : left.terms().entrySet()) {
      for (var second : right.terms().entrySet()) {
        add(
            product,
            multiply(first.getKey(), second.getKey()),
            first.getValue().multiply(second.getValue()));
      }
    }
    return reduced(product);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private Monomial multiply(Monomial left, Monomial right) {
    return left.times(right, hasPowers() ? BigInteger::add : BigInteger::max);
  }

  private void add(Map<Monomial, BigInteger> sum, Monomial monomial, BigInteger coefficient) {
    sum.merge(monomial, coefficient, hasCoefficients() ? BigInteger::add : BigInteger::max);
    if (sum.size() > MOST_TERMS) {
      throw new TooLargeException();
    }
  }

  private Polynomial reduced(SortedMap<Monomial, BigInteger> terms) {
    if (this == LINEAGE && terms.size() > 1) {
      return Polynomial.of(terms.keySet().stream().reduce(this::multiply).orElseThrow());
    }
    if (this == POSBOOL) {
      terms.keySet().retainAll(minimal(terms.keySet()));
    }
    return new Polynomial(Collections.unmodifiableSortedMap(terms));
  }

  /** A set is compared only with the smaller ones that begin with one of its variables. */
  private static Set<Monomial> minimal(Set<Monomial> smallestFirst) {
    if (smallestFirst.contains(Monomial.ONE)) {
      return Set.of(Monomial.ONE);
    }
    Set<Monomial> kept = new TreeSet<>();
    Map<Variable, List<Monomial>> byFirst = new HashMap<>();
    for (Monomial monomial : smallestFirst) {
      Set<Variable> variables = monomial.powers().keySet();
      boolean isAbsorbed =
          variables.stream()
              .flatMap(
                  variable ->
                      byFirst.getOrDefault(variable, List.of()).stream()
                          .takeWhile(other -> other.powers().size() < variables.size()))
              .anyMatch(other -> variables.containsAll(other.powers().keySet()));
      if (!isAbsorbed) {
        kept.add(monomial);
        byFirst
            .computeIfAbsent(monomial.powers().firstKey(), unused -> new ArrayList<>())
            .add(monomial);
      }
    }
    return kept;
  }
}
