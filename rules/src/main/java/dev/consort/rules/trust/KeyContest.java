package dev.consort.rules.trust;

import static dev.consort.rules.trust.Definitions.outside;
import static dev.consort.rules.trust.Definitions.pick;
import static dev.consort.rules.trust.Definitions.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Settles one key. Only keys that are claimed more than once take part.
 *
 * <pre>
 * claims     how many candidates have each key
 * contested  those candidates, each with the score of a derivation
 * leading    the rows that have their key's best score
 * open       the keys that several rows lead
 * lost       the contested rows that do not lead, or lead an open key
 * </pre>
 *
 * A score lists the ranks of a derivation's peers from the least preferred up, three digits each,
 * so that scores compare as text does.
 */
final class KeyContest {
  private static final Expr ACCEPTED_SCORE = Expr.of(Governance.Key.ACCEPTED_SCORE);
  private static final Expr YIELDING_SCORE = Expr.of("");

  private final Relation relation;
  private final List<Integer> visibleKey;
  private final List<Integer> key;
  private final Policies policies;
  private final Reliance reliance;
  private final Definitions definitions;
  private final List<Expr> row;
  private final List<Expr> keyOfRow;

  KeyContest(
      Relation relation,
      List<Integer> columns,
      Policies policies,
      Reliance reliance,
      Definitions definitions) {
    this.relation = relation;
    this.visibleKey = columns;
    this.key = relation.withHidden(columns);
    this.policies = policies;
    this.reliance = reliance;
    this.definitions = definitions;
    this.row = Expr.fields(0, relation.storedTypes());
    this.keyOfRow = pick(row, key);
  }

  /** Adds the nodes, over the relation's {@link NodeRole.Kind#DERIVED} rows. */
  Governance.Key define(Optional<Term> accepted) {
    Term candidates = rowsOf(Marking.derived(relation.node()));
    Term keyed = candidates.where(visibleKey.stream().map(this::isPresent).toList());
    String claims = summary("claims", keyed.withHead(keyOfRow), "count");
    String contested =
        contested(
            moreThanOne(candidates, claims),
            accepted.map(term -> moreThanOne(term.from(Origin.NONE), claims)),
            accepted);

    Expr score = new Expr.Field(0, row.size() + 1, Type.TEXT);
    String best = summary("best", rowsOf(contested).withHead(keyOfRow).giving(score), "max");
    String leading =
        set(
            "leading",
            within(
                rowsOf(contested),
                Stream.concat(keyOfRow.stream(), Stream.of(score)).toList(),
                best));
    String leaders = summary("leaders", rowsOf(leading).withHead(keyOfRow), "count");
    String open = set("open", moreThanOne(rowsOf(leading), leaders).withHead(keyOfRow));
    String lost =
        set(
            "lost",
            outside(rowsOf(contested), row, leading),
            within(rowsOf(leading), keyOfRow, open));
    return new Governance.Key(relation.node(), visibleKey, contested, lost, open);
  }

  private String contested(Term rivals, Optional<Term> acceptedRivals, Optional<Term> accepted) {
    List<Ground> peers = reliance.possiblePeers(relation.node());
    List<Ground> leastFirst = peers.stream().sorted(Comparator.comparing(this::rank)).toList();
    Expr names = listed(peers, peer -> peer.name() + ",");
    Term scored = rivals.giving(names).giving(listed(leastFirst, this::rank));

    List<Term> terms = new ArrayList<>();
    Optional<String> yielding = yielding(rivals, accepted);
    terms.add(yielding.map(node -> outside(scored, row, node)).orElse(scored));
    yielding.ifPresent(
        node -> terms.add(within(rivals, row, node).giving(names).giving(YIELDING_SCORE)));
    acceptedRivals.ifPresent(
        term ->
            terms.add(
                term.giving(Expr.of(policies.peerOf(relation.node()) + ","))
                    .giving(ACCEPTED_SCORE)));
    return set("contested", terms.toArray(Term[]::new));
  }

  /** The rows that differ from another only by holding unknowns, one of which the other knows. */
  private Optional<String> yielding(Term rivals, Optional<Term> accepted) {
    if (visibleKey.containsAll(relation.unknowns())) {
      return Optional.empty();
    }
    List<Expr> fuller = Expr.fields(rivals.atoms().size(), relation.storedTypes());
    List<Expr> conditions = new ArrayList<>();
    List<Expr> knowsMore = new ArrayList<>();
    for (int column = 0; column < relation.columns().size(); column++) {
      List<Integer> stored = relation.withHidden(List.of(column));
      List<Expr> same =
          stored.stream()
              .map(each -> Expr.test(Function.SAME, row.get(each), fuller.get(each)))
              .toList();
      if (stored.size() == 1 || visibleKey.contains(column)) {
        conditions.addAll(same);
      } else {
        Expr isUnknown = Expr.test(Function.IS_NOT_NULL, row.get(stored.get(1)));
        conditions.add(Expr.test(Function.OR, isUnknown, Definitions.all(same)));
        knowsMore.add(
            Expr.test(
                Function.AND, isUnknown, Expr.test(Function.IS_NOT_NULL, fuller.get(column))));
      }
    }
    conditions.add(Definitions.any(knowsMore));
    Term yields = rivals.joining(Atom.scan(Marking.derived(relation.node()))).where(conditions);
    return Optional.of(
        set(
            "yielding",
            accepted.isPresent()
                ? outside(yields, row, NodeRole.Kind.ACCEPTED.nameIn(relation.node()))
                : yields));
  }

  /** The texts of the peers that a candidate's derivation rests on, end to end. */
  private Expr listed(List<Ground> peers, java.util.function.Function<Ground, String> text) {
    List<Ground> marks = reliance.marks(relation.node());
    return peers.stream()
        .map(
            peer -> {
              Expr piece = Expr.of(text.apply(peer));
              return marks.contains(peer)
                  ? new Expr.Call(
                      Function.CASE,
                      List.of(
                          new Expr.Field(0, row.size() + marks.indexOf(peer), Type.BOOL),
                          piece,
                          Expr.of("")),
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
    int position =
        policies
            .preferred()
            .getOrDefault(policies.authorOf(relation.node()), List.of())
            .indexOf(peer.name());
    if (peer.name().equals(policies.peerOf(relation.node()))) {
      return "999";
    }
    return position < 0 ? "000" : String.format(Locale.ROOT, "%03d", 998 - position);
  }

  private Expr isPresent(int column) {
    return Definitions.any(
        relation.withHidden(List.of(column)).stream()
            .map(each -> Expr.test(Function.IS_NOT_NULL, row.get(each)))
            .toList());
  }

  /** Adds, per key, an aggregate of the input's columns after the key. */
  private String summary(String part, Term input, String aggregate) {
    List<Integer> keys = IntStream.range(0, key.size()).boxed().toList();
    List<Integer> arguments = IntStream.range(key.size(), input.head().size()).boxed().toList();
    definitions.add(
        new Node.Aggregate(
            name(part),
            NodeRole.Kind.KEY.in(relation.node()),
            input.types(),
            List.of(input),
            Grouping.by(keys),
            List.of(AggregateCall.of(aggregate, arguments, input.types()))));
    return name(part);
  }

  private String set(String part, Term... terms) {
    return definitions.set(name(part), NodeRole.Kind.KEY.in(relation.node()), terms);
  }

  private Term moreThanOne(Term rows, String counts) {
    Expr count = new Expr.Field(rows.atoms().size(), key.size(), Type.INT);
    return within(rows, keyOfRow, counts).where(Expr.test(Function.GREATER, count, Expr.of(1)));
  }

  private Term rowsOf(String node) {
    return Term.copying(Atom.scan(node), relation.storedTypes());
  }

  private String name(String part) {
    return NodeRole.Kind.KEY.nameIn(relation.node())
        + visibleKey.stream().map(column -> "_" + column).collect(Collectors.joining())
        + "_"
        + part;
  }
}
