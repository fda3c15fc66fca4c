package dev.consort.project.provenance.semirings;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The semirings of numbers. A source row without a weight is worth {@link #one}. */
public enum Measure implements Semiring<Amount> {
  /** How many derivations there are. A weight is how many times a row counts. */
  COUNT,
  /** The least total weight of a derivation. */
  COST,
  /** The greatest product of a derivation's weights, which are between 0 and 1. */
  CONFIDENCE,
  /** The lowest level at which all the rows of some derivation can be read. */
  CLEARANCE;

  @Override
  public Amount zero() {
    return this == COUNT || this == CONFIDENCE ? Amount.ZERO : Amount.INFINITE;
  }

  @Override
  public Amount one() {
    return this == COUNT || this == CONFIDENCE ? Amount.ONE : Amount.ZERO;
  }

  @Override
  public Amount plus(Amount left, Amount right) {
    return switch (this) {
      case COUNT -> left.combine(right, BigDecimal::add);
      case COST, CLEARANCE -> Collections.min(List.of(left, right));
      case CONFIDENCE -> Collections.max(List.of(left, right));
    };
  }

  @Override
  public Amount times(Amount left, Amount right) {
    return switch (this) {
      case COUNT ->
          left.equals(Amount.ZERO) || right.equals(Amount.ZERO)
              ? Amount.ZERO
              : left.combine(right, BigDecimal::multiply);
      case COST -> left.combine(right, BigDecimal::add);
      case CONFIDENCE ->
          left.combine(right, (first, second) -> first.multiply(second, MathContext.DECIMAL128));
      case CLEARANCE -> Collections.max(List.of(left, right));
    };
  }

  @Override
  public Optional<Amount> endless() {
    return this == COUNT ? Optional.of(Amount.INFINITE) : Optional.empty();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
