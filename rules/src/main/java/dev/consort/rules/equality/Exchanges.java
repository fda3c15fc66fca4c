package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Lets the rules of a layer that feeds back see across its merges. Only a column that a rule looks
 * at is read through an {@link ExchangedNode}. One that it only copies keeps its unmerged unknown,
 * which is of the same class as any other that could stand there.
 *
 * <pre>
 * before   whose(Q, R) :- parent(P, Q), parent(P, R).
 * after    whose(Q, R) :- exchanged(H, Q, _), exchanged(H, R, _).
 * </pre>
 */
final class Exchanges {
  private final List<EqualitySet> sets;
  private final EqualityNodes program;
  private final UnknownKinds kinds;
  private final CopiedPolicies policies;
  private final Map<String, ExchangedNode> byNode = new TreeMap<>();
  private boolean needsEveryHub;

  Exchanges(
      EqualityLayers.Layer layer,
      EqualityNodes program,
      UnknownKinds kinds,
      CopiedPolicies policies) {
    this.sets = layer.feedsBack() ? layer.sets() : List.of();
    this.program = program;
    this.kinds = kinds;
    this.policies = policies;
  }

  Map<String, ExchangedNode> byNode() {
    return byNode;
  }

  /** Whether some rule does more with an unknown's name than to join on it and to copy it. */
  boolean needsEveryHub() {
    return needsEveryHub;
  }

  /**
   * A term over the evidence, which reads exchanges where it must.
   *
   * @param written the same term over the relations themselves
   * @param changed the nodes that hold merged unknowns
   */
  Term into(Term term, Term written, Set<String> changed) {
    Term moved = term;
    Set<Expr> names = new HashSet<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (written.atoms().get(atom) instanceof Atom.Scan scan
          && changed.contains(scan.table().node())) {
        moved = exchanging(moved, atom, scan.table().node(), names);
      }
    }
    needsEveryHub |= !computations(term).allMatch(each -> onlyJoins(each, names));
    return moved;
  }

  private Term exchanging(Term term, int atom, String model, Set<Expr> names) {
    Term moved = term;
    for (Map.Entry<Integer, List<EqualitySet>> merged : mergedColumns(model).entrySet()) {
      int column = merged.getKey();
      Expr value = Expr.fields(atom, program.node(model).types()).get(column);
      Expr name = new Expr.Field(atom, program.hidden(new RelationSlot(model, column)), Type.TEXT);
      int copies = Collections.frequency(term.head(), name);
      if (copies != Collections.frequency(term.head(), value)
          || computations(term).flatMap(Expr::fields).anyMatch(List.of(value, name)::contains)) {
        String input = ((Atom.Scan) moved.atoms().get(atom)).table().node();
        ExchangedNode exchange =
            ExchangedNode.of(
                model,
                program.relation(input),
                sets.get(0).owner().replace('.', '#'),
                column,
                copies > 0,
                merged.getValue());
        add(exchange);
        names.add(name);
        moved =
            moved
                .withAtom(atom, Atom.scan(exchange.name()))
                .withHead(
                    moved.head().stream()
                        .map(each -> each.equals(name) ? exchange.copiedName(atom) : each)
                        .toList());
      }
    }
    return moved;
  }

  private Map<Integer, List<EqualitySet>> mergedColumns(String node) {
    Map<Integer, List<EqualitySet>> columns = new TreeMap<>();
    for (EqualitySet set : sets) {
      kinds
          .holding(set.kind(), node)
          .forEach(
              slot -> columns.computeIfAbsent(slot.column(), none -> new ArrayList<>()).add(set));
    }
    return columns;
  }

  private void add(ExchangedNode exchange) {
    if (byNode.putIfAbsent(exchange.name(), exchange) == null) {
      List<ExchangedNode.Offer> offers =
          exchange.sets().stream()
              .map(
                  set ->
                      new ExchangedNode.Offer(new StandIns(set, program, ""), (all, name) -> all))
              .toList();
      put(exchange, exchange.name(), exchange.terms(exchange.input(), offers));
    }
  }

  /** Adds an exchange, or a second pass of it. */
  void put(ExchangedNode exchange, String name, List<Term> terms) {
    NodeRole role = NodeRole.Kind.EQUATED.in(program.node(exchange.model()).owner());
    program.putLike(exchange.relation(), name, role, terms);
    policies.copyBarsOnValues(exchange.model(), program.relation(name));
  }

  /** A term's expressions, but for the columns that its head copies. */
  private static Stream<Expr> computations(Term term) {
    return Stream.of(
            term.atoms().stream().flatMap(atom -> atom.expressions().stream()),
            term.conditions().stream(),
            term.head().stream().filter(Expr.Call.class::isInstance))
        .flatMap(part -> part);
  }

  private static boolean onlyJoins(Expr expression, Set<Expr> names) {
    if (!(expression instanceof Expr.Call call)) {
      return !names.contains(expression);
    }
    boolean isBlind =
        Set.of(Function.SAME, Function.IS_NULL, Function.IS_NOT_NULL).contains(call.function());
    return (isBlind && names.containsAll(call.arguments()))
        || call.arguments().stream().allMatch(argument -> onlyJoins(argument, names));
  }
}
