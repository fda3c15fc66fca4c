package dev.consort.planner.recursion;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.planner.Nullability;
import dev.consort.planner.Situation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The members of a fixpoint, and the terms that its building and maintenance are made of. */
record Recursion(List<Node.Distinct> members, Nullability nullability, Situation situation) {
  Matching matching(Node member) {
    return nullability.matching(member);
  }

  boolean keepsBest() {
    return members.stream().anyMatch(Node::keepsBest);
  }

  /** The members from those with base terms on, each followed by its readers, to save rounds. */
  List<Node.Distinct> inOrderOfFlow() {
    Map<String, List<Node.Distinct>> readers = new HashMap<>();
    for (Node.Distinct member : members) {
      member
          .reads()
          .forEach(read -> readers.computeIfAbsent(read, none -> new ArrayList<>()).add(member));
    }
    Map<String, Node.Distinct> ordered = new LinkedHashMap<>();
    Deque<Node.Distinct> pending = new ArrayDeque<>();
    members.stream().filter(member -> !baseTerms(member).isEmpty()).forEach(pending::add);
    pending.addAll(members);
    while (!pending.isEmpty()) {
      Node.Distinct next = pending.pop();
      if (ordered.putIfAbsent(next.name(), next) == null) {
        readers.getOrDefault(next.name(), List.of()).forEach(pending::push);
      }
    }
    return List.copyOf(ordered.values());
  }

  /** The atoms that read members. */
  List<Integer> inside(Term term) {
    return IntStream.range(0, term.atoms().size())
        .filter(
            atom -> term.atoms().get(atom) instanceof Atom.Scan scan && member(scan).isPresent())
        .boxed()
        .toList();
  }

  Node.Distinct memberAt(Term term, int atom) {
    return member((Atom.Scan) term.atoms().get(atom)).orElseThrow();
  }

  private Optional<Node.Distinct> member(Atom.Scan scan) {
    return members.stream().filter(member -> member.name().equals(scan.table().node())).findFirst();
  }

  List<Term> baseTerms(Node member) {
    return member.input().stream().filter(term -> inside(term).isEmpty()).toList();
  }

  List<Term> recursiveTerms(Node member) {
    return member.input().stream().filter(term -> !inside(term).isEmpty()).toList();
  }

  /** The least rank that a row can have with this derivation as its witness. */
  Expr rank(Term term) {
    List<Expr> ranks = inside(term).stream().<Expr>map(Expr.Field::tally).toList();
    if (ranks.isEmpty()) {
      return Expr.of(1);
    }
    Expr highest =
        ranks.size() == 1 ? ranks.get(0) : new Expr.Call(Function.GREATEST, ranks, Type.INT);
    return new Expr.Call(Function.NEXT_RANK, List.of(highest), Type.INT);
  }

  List<Term> ranked(List<Term> terms) {
    return terms.stream().map(term -> term.giving(rank(term))).toList();
  }

  /** The term with each member read from another of its tables. */
  Term reading(Term term, java.util.function.Function<String, Table> table) {
    Term moved = term;
    for (int atom : inside(term)) {
      moved = moved.withAtom(atom, Atom.scan(table.apply(memberAt(term, atom).name())));
    }
    return moved;
  }

  /** The derivations that use a row of some member's scratch table {@code part}. */
  List<Term> using(List<Term> terms, String part) {
    List<Term> using = new ArrayList<>();
    for (Term term : terms) {
      for (int atom : inside(term)) {
        using.add(term.withAtom(atom, Atom.scan(new Table(memberAt(term, atom).name(), part))));
      }
    }
    return using;
  }

  List<Table> tables(String part) {
    return members.stream().map(member -> new Table(member.name(), part)).toList();
  }

  /** The recursive terms that compute a value from a member's, and so may never run out of rows. */
  List<Term> inventingTerms() {
    return members.stream()
        .flatMap(member -> member.input().stream())
        .filter(term -> term.head().stream().anyMatch(expr -> invents(expr, term)))
        .toList();
  }

  /** Whether some recursive term computes this column from a member's values. */
  boolean invents(Node member, int column) {
    return member.input().stream().anyMatch(term -> invents(term.head().get(column), term));
  }

  private boolean invents(Expr expr, Term term) {
    return !inside(term).isEmpty()
        && expr.type().kind() != Type.Kind.BOOL
        && !(expr instanceof Expr.Field field
            && term.atoms().get(field.atom()) instanceof Atom.Scan)
        && follows(expr, term);
  }

  private boolean follows(Expr expr, Term term) {
    return expr.fields()
        .anyMatch(
            field ->
                inside(term).contains(field.atom())
                    || (term.atoms().get(field.atom()) instanceof Atom.Generator generator
                        && generator.expressions().stream()
                            .anyMatch(operand -> follows(operand, term))));
  }

  /** Whether a {@link Query.Closure} can compute it. */
  boolean isPlainClosure() {
    return members.size() == 1
        && members.get(0).best() == null
        && inventingTerms().isEmpty()
        && recursiveTerms(members.get(0)).stream()
            .allMatch(term -> inside(term).size() == 1 && !term.canFail());
  }

  /** All that the only member's recursive terms derive from ranked seeds. */
  Query closure(List<Term> seeds) {
    Node.Distinct member = members.get(0);
    Table self = new Table(member.name(), "closure");
    return new Query.Closure(
        self,
        Query.ranked(member.types(), DeferFailures.inConditions(seeds)),
        ranked(recursiveTerms(member)).stream().map(term -> reading(term, name -> self)).toList());
  }
}
