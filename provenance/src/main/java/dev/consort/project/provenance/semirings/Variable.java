package dev.consort.project.provenance.semirings;

/**
 * A source row, a fact or an accepted row; or, in a system of equations, a derived row.
 *
 * @param equation the position from 1 of the equation that defines it, or 0
 */
public record Variable(LeafRow fact, int equation) implements Comparable<Variable> {
  @Override
  public int compareTo(Variable other) {
    return equation == other.equation
        ? fact.compareTo(other.fact)
        : Integer.compare(equation, other.equation);
  }

  @Override
  public String toString() {
    return equation == 0 ? fact.toString() : "x" + equation;
  }
}
