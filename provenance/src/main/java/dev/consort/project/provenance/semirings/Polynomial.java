package dev.consort.project.provenance.semirings;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A sum of monomials, each with a positive coefficient. {@link Model} does the arithmetic. */
public record Polynomial(SortedMap<Monomial, BigInteger> terms) {
  static final Polynomial ZERO = new Polynomial(Collections.emptySortedMap());
  static final Polynomial ONE = of(Monomial.ONE);

  public static Polynomial of(Variable variable) {
    return of(
        new Monomial(
            Collections.unmodifiableSortedMap(new TreeMap<>(Map.of(variable, BigInteger.ONE)))));
  }

  static Polynomial of(Monomial monomial) {
    return new Polynomial(
        Collections.unmodifiableSortedMap(new TreeMap<>(Map.of(monomial, BigInteger.ONE))));
  }
}
