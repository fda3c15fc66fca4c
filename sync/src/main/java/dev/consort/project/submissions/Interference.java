package dev.consort.project.submissions;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Program;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds how the things that can fail, assertions and expressions, depend on some sources' rows.
 *
 * <pre>
 * assert no stock below zero           ONE_ROW       any changes may share a version
 * assert no two bookings of a seat     SEVERAL_ROWS  those that only insert or only delete may
 * assert that debits equal credits     ABSENCE       none may
 * </pre>
 */
public final class Interference {
  private static final int MOST_REMEMBERED = 1000;

  private enum Dependence {
    NONE,
    /** On one row at a time. A row that is harmless in the first or last state is so in between. */
    ONE_ROW,
    /** On rows being there together. With deletions first, each state is part of a checked one. */
    SEVERAL_ROWS,
    /** On rows not being there, as under negation and aggregates. */
    ABSENCE;

    Dependence joined(Dependence other) {
      return this == ONE_ROW && other == ONE_ROW ? SEVERAL_ROWS : strongest(Stream.of(this, other));
    }
  }

  private final Map<Set<String>, Dependence> remembered = new HashMap<>();
  private Program rememberedFor = Program.EMPTY;

  /** Whether changes to these sources may share a version. A mixed one inserts and deletes. */
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  boolean allows(Program program, Set<String> sources, boolean anyMixed) {
    if (program != rememberedFor || remembered.size() == MOST_REMEMBERED) {
      remembered.clear();
      rememberedFor = program;
    }
    Dependence worst = remembered.computeIfAbsent(sources, unused -> ofFailures(program, sources));
    return worst.compareTo(anyMixed ? Dependence.ONE_ROW : Dependence.SEVERAL_ROWS) <= 0;
  }

  private static Dependence ofFailures(Program program, Set<String> sources) {
    Map<String, Dependence> nodes = new HashMap<>();
    for (String name : sources) {
      nodes.put(program.sourceNode(program.relation(name).orElseThrow()), Dependence.ONE_ROW);
    }
    for (Stratum stratum : program.strata()) {
      for (boolean hasGrown = true; hasGrown; ) {
        hasGrown = false;
        for (Node node : stratum.nodes()) {
          // It only ever grows, so this ends even if a submission names a relation of a cycle.
          Dependence found = node instanceof Node.Source ? Dependence.NONE : ofNode(node, nodes);
          if (found.compareTo(nodes.getOrDefault(node.name(), Dependence.NONE)) > 0) {
            nodes.put(node.name(), found);
            hasGrown = true;
          }
        }
      }
    }
    return strongest(
        Stream.concat(
            program.assertions().stream()
                .map(assertion -> nodes.getOrDefault(assertion.node(), Dependence.NONE)),
            program.strata().stream()
                .flatMap(Stratum::terms)
                .filter(Term::canFail)
                .map(term -> ofTerm(term, nodes))));
  }

  private static Dependence ofNode(Node node, Map<String, Dependence> nodes) {
    Dependence input = strongest(node.input().stream().map(term -> ofTerm(term, nodes)));
    boolean onlyGrows =
        !(node instanceof Node.Grouped) && node.input().stream().allMatch(Term::isPositive);
    return input == Dependence.NONE || onlyGrows ? input : Dependence.ABSENCE;
  }

  private static Dependence ofTerm(Term term, Map<String, Dependence> nodes) {
    return term.reads()
        .map(
            read -> {
              Dependence table = nodes.getOrDefault(read.table().node(), Dependence.NONE);
              return read instanceof Atom.Absent && table != Dependence.NONE
                  ? Dependence.ABSENCE
                  : table;
            })
        .reduce(Dependence.NONE, Dependence::joined);
  }

  private static Dependence strongest(Stream<Dependence> all) {
    return all.max(Comparator.naturalOrder()).orElse(Dependence.NONE);
  }
}
