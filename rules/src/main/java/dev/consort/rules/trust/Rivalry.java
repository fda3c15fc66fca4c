package dev.consort.rules.trust;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How rows compare under one key, as expressions over atoms that read the relation's marked rows.
 *
 * <p>A score lists the ranks of a derivation's peers from the least preferred up, three digits
 * each, so that scores compare as text does.
 *
 * @param columns the key's visible columns
 */
record Rivalry(Relation relation, List<Integer> columns, Policies policies, Reliance reliance) {
  /** The stored columns of the key. */
  List<Integer> key() {
    return relation.withHidden(columns);
  }

  List<Expr> row(int atom) {
    return Expr.fields(atom, relation.storedTypes());
  }

  List<Expr> keyOf(int atom) {
    return GovernedNodes.pick(row(atom), key());
  }

  /** A row with a null in its key is in no conflict. */
  List<Expr> hasKey(int atom) {
    return columns.stream()
        .map(
            column ->
                GovernedNodes.any(
                    stored(atom, column).stream()
                        .map(each -> Expr.test(Function.IS_NOT_NULL, each))
                        .toList()))
        .toList();
  }

  /** Two atoms have the same key, and are not the same row. */
  List<Expr> areRivals(int one, int other) {
    List<Expr> conditions = new ArrayList<>(sameKey(one, other));
    conditions.add(
        Expr.test(Function.NOT, GovernedNodes.all(GovernedNodes.same(row(one), row(other)))));
    return conditions;
  }

  /** The visible columns outside the key. */
  List<Integer> others() {
    return IntStream.range(0, relation.columns().size())
        .filter(column -> !columns.contains(column))
        .boxed()
        .toList();
  }

  /** Whether a row has a null or an unknown outside its key. */
  Expr hasBlank(int atom) {
    return GovernedNodes.any(
        GovernedNodes.pick(row(atom), others()).stream()
            .map(value -> Expr.test(Function.IS_NULL, value))
            .toList());
  }

  /** Whether two rows have different values in some column outside the key. */
  Expr clash(int one, int other) {
    List<Expr> left = row(one);
    List<Expr> right = row(other);
    return Expr.test(
        Function.IS_TRUE,
        GovernedNodes.any(
            others().stream()
                .map(column -> Expr.test(Function.NOT_EQUAL, left.get(column), right.get(column)))
                .toList()));
  }

  List<Expr> sameKey(int one, int other) {
    return GovernedNodes.same(keyOf(one), keyOf(other));
  }

  /** Whether a column outside the key can hold an unknown. */
  boolean canYield() {
    return !columns.containsAll(relation.unknowns());
  }

  /** A row differs from the fuller only by holding unknowns, one of which the fuller knows. */
  List<Expr> yieldsTo(int atom, int fuller) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> knowsMore = new ArrayList<>();
    for (int column = 0; column < relation.columns().size(); column++) {
      List<Expr> own = stored(atom, column);
      List<Expr> same = GovernedNodes.same(own, stored(fuller, column));
      if (own.size() == 1 || columns.contains(column)) {
        conditions.addAll(same);
      } else {
        Expr isUnknown = Expr.test(Function.IS_NOT_NULL, own.get(1));
        conditions.add(Expr.test(Function.OR, isUnknown, GovernedNodes.all(same)));
        knowsMore.add(
            Expr.test(
                Function.AND, isUnknown, Expr.test(Function.IS_NOT_NULL, row(fuller).get(column))));
      }
    }
    conditions.add(GovernedNodes.any(knowsMore));
    return conditions;
  }

  Expr score(int atom) {
    return listed(atom, peers().stream().sorted(Comparator.comparing(this::rank)), this::rank);
  }

  /** The peers that a derivation rests on, each followed by a comma. */
  Expr peerNames(int atom) {
    return listed(atom, peers().stream(), peer -> peer.name() + ",");
  }

  /** The name of one of the nodes that settle the key. */
  String name(String part) {
    return NodeRole.Kind.KEY.nameIn(relation.node())
        + columns.stream().map(column -> "_" + column).collect(Collectors.joining())
        + "_"
        + part;
  }

  NodeRole role() {
    return NodeRole.Kind.KEY.in(relation.node());
  }

  private List<Ground> peers() {
    return reliance.possiblePeers(relation.node());
  }

  private List<Expr> stored(int atom, int column) {
    return GovernedNodes.pick(row(atom), relation.withHidden(List.of(column)));
  }

  /** The texts of the peers that a derivation rests on, end to end. */
  private Expr listed(
      int atom, Stream<Ground> peers, java.util.function.Function<Ground, String> text) {
    List<Ground> marks = reliance.marks(relation.node());
    return peers
        .map(
            peer -> {
              Expr piece = Expr.of(text.apply(peer));
              int mark = relation.storedTypes().size() + marks.indexOf(peer);
              return marks.contains(peer)
                  ? new Expr.Call(
                      Function.CASE,
                      List.of(new Expr.Field(atom, mark, Type.BOOL), piece, Expr.of("")),
                      Type.TEXT)
                  : piece;
            })
        .reduce((left, right) -> Functions.call("||", left, right))
        .orElseThrow();
  }

  /**
   * Counted down from the top, so that adding a peer at the end of {@code prefer} moves no other.
   */
  private String rank(Ground peer) {
    int position = policies.ranking(relation.node()).indexOf(peer.name());
    if (peer.name().equals(policies.peerOf(relation.node()))) {
      return "999";
    }
    return position < 0 ? "000" : String.format(Locale.ROOT, "%03d", 998 - position);
  }
}
