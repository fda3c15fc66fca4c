package dev.consort.engine.memory.joins;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.IndexKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A term's conditions, sorted into what can be a key and what can only be tested.
 *
 * <p>Equal expressions form a class, so that from {@code a = b} and {@code b = c} a join can go
 * straight from {@code c} to {@code a}.
 */
final class JoinGraph {
  /** An expression, and the atoms that it reads. */
  record Operand(Expr expression, BitSet atoms) {
    static Operand of(Expr expression) {
      BitSet atoms = new BitSet();
      expression.fields().forEach(field -> atoms.set(field.atom()));
      return new Operand(expression, atoms);
    }

    boolean isKnownFrom(BitSet bound) {
      for (int atom = atoms.nextSetBit(0); atom >= 0; atom = atoms.nextSetBit(atom + 1)) {
        if (!bound.get(atom)) {
          return false;
        }
      }
      return true;
    }

    boolean canKey(int atom) {
      return atoms.cardinality() == 1
          && atoms.get(atom)
          && expression.fields().allMatch(field -> field.column() >= 0);
    }
  }

  /** Expressions that must be equal. Unless it is {@code strict}, two nulls are. */
  record Equality(List<Operand> members, boolean strict) {
    Expr test(Operand one, Operand other) {
      return Expr.test(
          strict ? Function.EQUAL : Function.SAME, one.expression(), other.expression());
    }

    /** Of the members that some atoms give, one that varies if there is any. */
    Optional<Operand> knownFrom(BitSet bound) {
      return members.stream()
          .filter(member -> member.isKnownFrom(bound))
          .min(Comparator.comparing(member -> member.atoms().isEmpty()));
    }
  }

  /** One part of a key: an expression over the atom's row, and what it must equal. */
  record KeyPart(Operand own, Operand wanted, boolean strict) {
    Expr overAtomZero() {
      return own.expression().substitute(field -> new Expr.Field(0, field.column(), field.type()));
    }
  }

  private final List<Equality> equalities = new ArrayList<>();
  private final List<Operand> tests = new ArrayList<>();

  JoinGraph(List<Expr> conditions) {
    conditions.stream().flatMap(JoinGraph::conjuncts).distinct().forEach(this::add);
  }

  static IndexKey keyOf(List<KeyPart> parts) {
    return IndexKey.of(parts.stream().map(KeyPart::overAtomZero).toList());
  }

  /** What every branch of an {@code OR} asks for also stands alone, where it can be a key. */
  private static Stream<Expr> conjuncts(Expr condition) {
    if (!(condition instanceof Expr.Call call) || call.canFail()) {
      return Stream.of(condition);
    }
    if (call.function() == Function.AND) {
      return call.arguments().stream().flatMap(JoinGraph::conjuncts);
    }
    if (call.function() != Function.OR) {
      return Stream.of(condition);
    }
    List<Expr> common = new ArrayList<>(conjuncts(call.arguments().get(0)).toList());
    for (Expr branch : call.arguments().subList(1, call.arguments().size())) {
      common.retainAll(conjuncts(branch).collect(Collectors.toSet()));
    }
    return Stream.concat(common.stream(), Stream.of(condition));
  }

  private void add(Expr condition) {
    if (condition instanceof Expr.Call call && isEquality(call)) {
      List<Operand> members = new ArrayList<>(call.arguments().stream().map(Operand::of).toList());
      boolean strict = call.function() == Function.EQUAL;
      for (Iterator<Equality> known = equalities.iterator(); known.hasNext(); ) {
        Equality other = known.next();
        if (!Collections.disjoint(other.members(), members)) {
          members.addAll(other.members());
          strict |= other.strict();
          known.remove();
        }
      }
      equalities.add(new Equality(members.stream().distinct().toList(), strict));
    } else {
      tests.add(Operand.of(condition));
    }
  }

  private static boolean isEquality(Expr.Call call) {
    if ((call.function() != Function.EQUAL && call.function() != Function.SAME) || call.canFail()) {
      return false;
    }
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(1);
    return !left.equals(right) && Coding.isAlike(left.type(), right.type());
  }

  /**
   * All by which an atom can be looked up once others are bound, its columns first and in order.
   */
  List<KeyPart> keyParts(int atom, BitSet bound) {
    List<KeyPart> parts = new ArrayList<>();
    for (Equality equality : equalities) {
      for (Operand own : equality.members()) {
        if (own.canKey(atom)) {
          equality
              .knownFrom(bound)
              .ifPresent(wanted -> parts.add(new KeyPart(own, wanted, equality.strict())));
        }
      }
    }
    parts.sort(
        Comparator.comparingInt(
            part ->
                part.own().expression() instanceof Expr.Field field
                    ? field.column()
                    : Integer.MAX_VALUE));
    return parts;
  }

  /**
   * The conditions that cannot fail and that binding more atoms lets one test, beyond what a key
   * has ensured. With null for {@code before}, it includes those that read no atom.
   */
  List<Expr> newTests(@Nullable BitSet before, BitSet after, List<KeyPart> key) {
    List<Expr> found = new ArrayList<>();
    for (Equality equality : equalities) {
      Operand first = null;
      for (Operand member : equality.members()) {
        if (!isNew(member, before, after)) {
          continue;
        }
        if (first == null && before != null) {
          first = equality.knownFrom(before).orElse(null);
        }
        if (first == null) {
          first = member;
        } else if (key.stream().noneMatch(part -> part.own().equals(member))) {
          found.add(equality.test(member, first));
        }
      }
    }
    tests.stream()
        .filter(test -> isNew(test, before, after) && !test.expression().canFail())
        .forEach(test -> found.add(test.expression()));
    return found;
  }

  /** The atoms that share a condition with one. */
  BitSet neighbours(int atom) {
    BitSet neighbours = new BitSet();
    for (Equality equality : equalities) {
      BitSet together = new BitSet();
      equality.members().forEach(member -> together.or(member.atoms()));
      neighbours.or(together.get(atom) ? together : neighbours);
    }
    tests.forEach(test -> neighbours.or(test.atoms().get(atom) ? test.atoms() : neighbours));
    return neighbours;
  }

  /** These wait until every other condition has had its say. */
  List<Expr> failingTests() {
    return tests.stream().map(Operand::expression).filter(Expr::canFail).toList();
  }

  private static boolean isNew(Operand operand, @Nullable BitSet before, BitSet after) {
    return operand.isKnownFrom(after) && (before == null || !operand.isKnownFrom(before));
  }
}
