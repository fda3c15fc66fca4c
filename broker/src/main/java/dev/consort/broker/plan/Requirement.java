package dev.consort.broker.plan;

import dev.consort.broker.index.Condition;
import dev.consort.broker.index.Probe;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.values.Atomic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition of a plan, with the number of its constant in place of the value.
 *
 * @param constant -1 if the probe asks for presence alone
 * @param origin the query tests only nodes inside this binding
 * @param holder the path of that binding, if the nodes are reached from it alone
 * @param spelling the test as the query has it, for {@code explain}
 */
record Requirement(
    Probe probe,
    Condition.Relation relation,
    int constant,
    @Nullable Binding origin,
    @Nullable PathState holder,
    String spelling) {

  static Requirement presence(PathState path) {
    return new Requirement(Probe.presence(path), Condition.Relation.EQUAL, -1, null, null, "");
  }

  /** The path of the one node inside which the query tests both this and another, if it does. */
  @Nullable PathState holderWith(Requirement other) {
    return origin != null && origin == other.origin && holder == other.holder ? holder : null;
  }

  boolean equalsConstant() {
    return relation == Condition.Relation.EQUAL && constant >= 0;
  }

  /**
   * Whether the index lists the nodes that meet this. It keeps no texts to compare with a bound.
   */
  boolean listsNodes() {
    return equalsConstant() || (constant >= 0 && probe.reading() != Probe.Reading.TEXT);
  }

  String describe(List<Atomic> constants) {
    String path = probe.path().toString();
    if (constant < 0) {
      return path;
    }
    String operand =
        probe.rewrite() == null ? path : probe.rewrite().toString().replace("()", "(" + path + ")");
    return operand + " " + spelling + " " + Outline.spell(constants.get(constant));
  }
}
