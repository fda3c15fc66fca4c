package dev.consort.project.provenance.semirings;

import java.math.BigInteger;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** A product of variables, each to a positive power. */
public record Monomial(SortedMap<Variable, BigInteger> powers) implements Comparable<Monomial> {
  static final Monomial ONE = new Monomial(Collections.emptySortedMap());

  Monomial times(Monomial other, BinaryOperator<BigInteger> addPowers) {
    SortedMap<Variable, BigInteger> product = new TreeMap<>(powers);
    other.powers.forEach((variable, power) -> product.merge(variable, power, addPowers));
    return new Monomial(Collections.unmodifiableSortedMap(product));
  }

  /** Those with fewer variables come first. */
  @Override
  public int compareTo(Monomial other) {
    int order = Integer.compare(powers.size(), other.powers.size());
    var mine = powers.entrySet().iterator();
    var theirs = other.powers.entrySet().iterator();
    while (order == 0 && mine.hasNext()) {
      var left = mine.next();
      var right = theirs.next();
      order = left.getKey().compareTo(right.getKey());
      order = order == 0 ? left.getValue().compareTo(right.getValue()) : order;
    }
    return order;
  }
}
