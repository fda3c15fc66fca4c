package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.rules.checking.Fitting;
import dev.consort.rules.checking.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Lowers a rule with aggregates in its head.
 *
 * <pre>
 * before   size(F, count(S)) :- taxon(S, F).
 * after    groups = count of S by F, in taxon(S, F)
 *          size(F, N) :- groups(F, N).
 * </pre>
 *
 * The aggregates' own columns are constant keys of the groups. So there is always a key, and a rule
 * without matches gives no row.
 */
final class RuleGroups {
  private static final int DIGEST_LENGTH = 12;

  private RuleGroups() {}

  /** The term that derives the head. The groups that it reads are added to {@code nodes}. */
  static Term lower(Rule rule, LoweredBody body, Map<String, Node> nodes) {
    Rule.Head head = rule.heads().get(0);
    Term matches = body.giving(head);
    List<Type> stored = matches.types();
    List<Expr> row = new ArrayList<>(Expr.fields(0, stored));
    List<AggregateCall> calls = new ArrayList<>();
    Map<Expr.Field, Expr> results = new HashMap<>();
    for (Rule.Aggregation each : rule.aggregations()) {
      int position = matches.head().size();
      matches = matches.giving(body.visible(each.argument()));
      calls.add(AggregateCall.of(each.function(), List.of(position), matches.types()));
      results.put(each.result(), new Expr.Field(0, position, each.result().type()));
    }
    for (int column = 0; column < head.values().size(); column++) {
      if (body.isAggregate(head.values().get(column))) {
        Expr result =
            head.values().get(column).substitute(field -> results.getOrDefault(field, field));
        row.set(column, Objects.requireNonNull(Fitting.into(result, head.relation(), column)));
      }
    }
    NodeRole role = NodeRole.Kind.GROUPS.in(head.relation().node());
    String digest = Digests.of(Lowering.key(matches) + calls).substring(0, DIGEST_LENGTH);
    String name = role.kind().nameIn(role.owner()) + digest;
    Grouping grouping = Grouping.by(IntStream.range(0, stored.size()).boxed().toList());
    nodes.put(
        name, new Node.Aggregate(name, role, matches.types(), List.of(matches), grouping, calls));
    return Term.of(List.of(Atom.scan(name)), List.of(), row).from(rule.origin());
  }
}
