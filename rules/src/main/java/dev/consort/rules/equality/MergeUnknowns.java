package dev.consort.rules.equality;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.Stratifier;
import dev.consort.rules.checking.Policies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Rewrites a program so that its equality rules merge unknowns.
 *
 * <pre>
 * [one] F = G :- taxon(S, F), taxon(S, G).
 *
 * taxon#unmerged   the rules of taxon                               {@link Substitutions}
 * one(F, G)     :- taxon#unmerged(S, F), taxon#unmerged(S, G).      {@link Evidence}
 * replacements     what each unknown in those pairs becomes         {@link EqualClasses}
 * taxon            taxon#unmerged, with those replacements
 * </pre>
 *
 * The last layer is rewritten first. What that adds is ordinary rules to the layers before it, so
 * its evidence comes to hold their merges.
 */
public final class MergeUnknowns {
  private final Compilation plain;
  private final EqualityNodes program;
  private final CopiedPolicies policies;
  private final List<Governance.Equality> conflicts = new ArrayList<>();

  private MergeUnknowns(Compilation plain, Policies policies) {
    this.plain = plain;
    this.program = new EqualityNodes(plain.program());
    this.policies =
        new CopiedPolicies(policies, !plain.program().governance().network().peers().isEmpty());
  }

  /**
   * The program under its equalities and its policies.
   *
   * @param equalities the relations of the equality rules, in order
   * @param govern applies policies to a program
   */
  public static Compilation apply(
      Compilation plain,
      Set<String> equalities,
      Set<String> viewNodes,
      Policies policies,
      BiFunction<Compilation, Policies, Compilation> govern) {
    if (equalities.isEmpty()) {
      return govern.apply(plain, policies);
    }
    MergeUnknowns rewrite = new MergeUnknowns(plain, policies);
    EqualityNodes program = rewrite.program;
    UnknownKinds kinds = new UnknownKinds(program, plain.facts(), policies.accepted(), equalities);
    List<EqualitySet> sets =
        EqualitySets.in(program, kinds, equalities, viewNodes, rewrite.policies);
    Network network = SharedEqualities.add(plain.program().governance().network(), sets, program);
    if (!network.shares().isEmpty()) {
      // What cannot be shared is refused in terms of the rules as they were written.
      var unused =
          govern.apply(
              rewrite.with(plain.program().strata(), plain.program().relations(), network),
              policies);
    }
    rewrite.merge(sets, kinds);
    SharedEqualities.refuseFeedback(network, policies.self(), program);
    Compilation merging =
        rewrite.with(
            Stratifier.stratify(program.nodes.values()),
            List.copyOf(program.relations.values()),
            network);
    return rewrite.hidingRelations(govern.apply(merging, rewrite.policies.all()));
  }

  private void merge(List<EqualitySet> sets, UnknownKinds kinds) {
    Substitutions substitutions = new Substitutions(program, sets);
    List<Evidence> layers =
        EqualityLayers.lastFirst(sets, program, kinds, policies.governed()).stream()
            .map(layer -> merge(layer, substitutions, kinds))
            .toList();
    // Only now has each layer's evidence been given the merges of those before it.
    layers.stream()
        .filter(Evidence::feedsBack)
        .forEach(evidence -> new SecondPass(evidence, program, policies).define());
    conflicts.sort(Comparator.comparing(Governance.Equality::relation));
  }

  private Evidence merge(
      EqualityLayers.Layer layer, Substitutions substitutions, UnknownKinds kinds) {
    layer.sets().forEach(set -> new EqualClasses(set, program).noteAcceptances(policies));
    List<String> replacing =
        layer.sets().stream().flatMap(set -> substitutions.add(set).stream()).toList();
    Set<String> changed = program.downstream(replacing, node -> false);
    Evidence evidence = new Evidence(layer, program, substitutions, changed, policies, kinds);
    evidence.define();
    for (EqualitySet set : layer.sets()) {
      List<String> possible = set.rules().stream().map(evidence::pairsOf).toList();
      conflicts.addAll(new EqualClasses(set, program).define(possible, evidence.feedsBack()));
    }
    return evidence;
  }

  private Compilation with(List<Stratum> strata, List<Relation> relations, Network network) {
    Program written = plain.program();
    Governance governance =
        Governance.withoutPolicies(
            written.governance().self(), written.governance().providers(), network);
    return new Compilation(
        new Program(strata, relations, written.feeds(), written.assertions(), governance),
        plain.facts());
  }

  /** Trust took hidden nodes for relations. What it added to them belongs to their owners. */
  private Compilation hidingRelations(Compilation governed) {
    Program result = governed.program();
    UnaryOperator<Node> owned =
        node ->
            node.isHidden()
                ? node.withRole(node.role().kind().in(program.node(node.owner()).owner()))
                : node;
    Predicate<String> isShown = name -> plain.program().relation(name).isPresent();
    return new Compilation(
        new Program(
            result.strata().stream().map(stratum -> stratum.mapNodes(owned)).toList(),
            plain.program().relations(),
            result.feeds(),
            result.assertions(),
            result.governance().withEqualities(conflicts, isShown)),
        governed.facts());
  }
}
