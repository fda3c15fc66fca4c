package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.Stratifier;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import dev.consort.rules.checking.Rule;
import dev.consort.rules.checking.WrittenRow;
import dev.consort.rules.syntax.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites a program so that it obeys its policies. What they do not reach stays as it was.
 *
 * <pre>
 * r(X) :- s(X).   distrust t(X) from bob.   reject r(3).   accept r(4).   key r(…).
 *
 * r#derived(X, Bob)   :- s#derived(X, Bob), !r#rejected(X).
 * r#derived(X, false) :- r#accepted(X).
 * r(X)                :- r#derived(X, _), !r#lost(X).
 * t(X)                :- r#derived(X, Bob), !r#lost(X), !Bob.
 * </pre>
 *
 * A row of {@code r#derived} with its marks stands for all the clean trees that rest on just those
 * grounds, so one clean tree is enough, and a barred one gives nothing to build on.
 */
public final class Govern {
  /** Each mark can double the rows that are stored. */
  private static final int MOST_MARKS = 16;

  private final Program program;
  private final Policies policies;
  private final List<Bar> bars = new ArrayList<>();
  private final List<Stratum> strata;
  private final GovernedNodes definitions;
  private final Reliance reliance;
  private final Marking marking;
  private final Barring barring;
  private final Shunning shunning;
  private final KeyedCycles cycles;
  private final CycleVersions versions;
  private final Map<String, Relation> relations = new TreeMap<>();
  private final Map<String, Curation> curations = new TreeMap<>();
  private final List<Governance.Key> keys = new ArrayList<>();
  private final Map<String, String> merged = new TreeMap<>();

  private Govern(
      Compilation plain,
      Set<String> viewNodes,
      Policies policies,
      Map<Rule, List<Expr>> conditionsOf) {
    this.program = plain.program();
    this.policies = policies;
    this.definitions = new GovernedNodes(plain);
    program.relations().forEach(relation -> relations.put(relation.node(), relation));
    for (Policies.Distrust distrust : policies.distrusts()) {
      bars.add(
          new Bar(
              distrust.relation().node(),
              distrust.ground(),
              Objects.requireNonNull(conditionsOf.get(distrust.matching())),
              distrust.matching().origin().place()));
    }
    Reliance asWritten = new Reliance(program.strata(), viewNodes, policies, bars, null);
    new SharedRows(program).refuseBlindPolicies(policies, bars, asWritten);
    this.cycles = new KeyedCycles(program, policies);
    this.shunning = new Shunning(program, relations, policies, asWritten, cycles);
    bars.addAll(shunning.bars);
    relations.putAll(shunning.parts);
    this.strata = Stratifier.stratify(shunning.nodes.values());
    this.reliance = new Reliance(strata, viewNodes, policies, bars, asWritten);
    this.barring = new Barring(bars, policies.self());
    this.marking = new Marking(reliance, relations, cycles, policies.keyed(), keys, merged);
    this.versions = new CycleVersions(marking, definitions);

    Map<String, List<WrittenRow>> accepts = byRelation(policies.accepted());
    Map<String, List<WrittenRow>> rejects = byRelation(policies.rejected());
    for (Relation relation : relations.values()) {
      String node = relation.node();
      curations.put(
          node,
          new Curation(
              relation,
              accepts.getOrDefault(node, List.of()),
              rejects.getOrDefault(node, List.of()),
              definitions));
    }
  }

  /**
   * The program under its policies.
   *
   * @param conditionsOf per {@code distrust}'s rule, the conditions on the stored row of its one
   *     atom
   */
  public static Compilation apply(
      Compilation plain,
      Set<String> viewNodes,
      Policies policies,
      Map<Rule, List<Expr>> conditionsOf) {
    new SharedRows(plain.program()).refuseReadingUnknowns();
    return policies.isEmpty()
        ? plain
        : new Govern(plain, viewNodes, policies, conditionsOf).rewrite();
  }

  private Compilation rewrite() {
    policies.keys().stream()
        .map(key -> new Rivalry(relation(key.relation().node()), key.columns(), policies, reliance))
        .collect(
            Collectors.groupingBy(
                key -> key.relation().node(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(this::addKeys);
    for (Stratum stratum : strata) {
      for (Node node : stratum.nodes()) {
        Relation relation = relations.get(node.name());
        if (relation != null && relation.kind() == Relation.Kind.RELATION) {
          rewriteRelation(relation, node, stratum.names());
        } else {
          definitions.add(node);
          if (relation != null) {
            rewriteBag(relation, node);
          }
        }
      }
    }
    List<Governance.Rejections> rejections =
        curations.values().stream().flatMap(curation -> curation.rejections().stream()).toList();
    return new Compilation(
        new Program(
            versions.stratify(),
            program.relations(),
            definitions.feeds,
            program.assertions(),
            new Governance(
                policies.self(),
                policies.providers(),
                keys,
                rejections,
                barring.explained(),
                rewritten(),
                program.governance().network(),
                List.of())),
        definitions.facts);
  }

  /** The keys of one relation. */
  private void addKeys(List<Rivalry> own) {
    Relation relation = own.get(0).relation();
    Merging merging = new Merging(own, curation(relation), definitions);
    if (cycles.contains(relation.node())) {
      keys.addAll(versions.addKeys(own, curation(relation), merging));
    } else {
      List<KeyContest> contests =
          own.stream()
              .map(key -> new KeyContest(key, curation(relation), merging, definitions))
              .toList();
      contests.forEach(contest -> contest.offerMerges(marking));
      merging.define();
      contests.forEach(contest -> keys.add(contest.define()));
    }
    merging.newRows().ifPresent(node -> merged.put(relation.node(), node));
  }

  private Map<String, List<Term>> rewritten() {
    Map<String, List<Term>> written = new TreeMap<>();
    program.nodes().values().stream()
        .filter(
            node ->
                definitions.nodes.containsKey(node.name())
                    && !node.equals(definitions.nodes.get(node.name())))
        .forEach(node -> written.put(node.name(), shunning.negatingOnlyTheTrusted(node)));
    return written;
  }

  private void rewriteRelation(Relation relation, Node node, List<String> cycle) {
    List<Ground> marks = reliance.marks(node.name());
    if (marks.size() > MOST_MARKS) {
      throw Limits.exceeded(
              "`" + relation.name() + "`",
              MOST_MARKS,
              "peers and rules that its policies must tell apart",
              relation.place())
          .exception();
    }
    if (cycles.contains(node.name())) {
      // Only the certain rows are ever explained.
      Barring unexplained = new Barring(bars, policies.self());
      versions.addRelation(
          relation, node.owner(), certainty -> rules(node, cycle, certainty, unexplained));
    }
    List<Term> terms = rules(node, cycle, Certainty.CERTAIN, barring);
    if (!marking.hasDerived(node.name())) {
      definitions.add(node.withInput(terms));
      return;
    }
    String derived = Marking.derived(node.name());
    NodeRole role = node.isHidden() ? node.role() : NodeRole.Kind.DERIVED.in(node.name());
    definitions.add(new Node.Distinct(derived, role, marking.markedTypes(relation), terms));
    definitions.add(node.withInput(marking.present(relation, node.types())));
    if (merged.containsKey(node.name())) {
      NodeRole.Kind kind = NodeRole.Kind.PRESENT;
      List<Type> types = marking.markedTypes(relation);
      versions.addOnDemand(
          new Node.Distinct(
              kind.nameIn(node.name()),
              kind.in(node.name()),
              types,
              marking.present(relation, types)));
    }
  }

  /** A relation's terms under its policies, and the one that gives its accepted rows. */
  private List<Term> rules(Node node, List<String> cycle, Certainty certainty, Barring by) {
    String name = node.name();
    Relation relation = relation(name);
    List<Ground> questions =
        Stream.concat(reliance.marks(name).stream(), by.on(relation).map(Bar::ground)).toList();
    List<Term> terms = new ArrayList<>();
    for (Term term : node.input()) {
      List<Ground> open =
          questions.stream().filter(ground -> !reliance.isSettled(name, term, ground)).toList();
      clean(
              relation,
              by,
              marking.reading(name, term, open, cycle, certainty),
              ground -> marking.restsOn(name, term, ground))
          .ifPresent(terms::add);
    }
    curation(relation)
        .accepted()
        .ifPresent(accepted -> terms.add(marking.markedAsOwn(relation, accepted)));
    return terms;
  }

  /** A source or a view, all of whose own rows rest on the same grounds. Copies stay copies. */
  private void rewriteBag(Relation relation, Node node) {
    String name = node.name();
    Curation curation = curation(relation);
    if (curation.isEmpty() && barring.on(relation).findAny().isEmpty()) {
      return;
    }
    String given = NodeRole.Kind.GIVEN.nameIn(name);
    definitions.add(node.named(given).withRole(NodeRole.Kind.GIVEN.in(name)));
    Optional.ofNullable(definitions.feeds.remove(name))
        .ifPresent(feed -> definitions.feeds.put(given, feed));

    Ground provider = Ground.peer(policies.providers().getOrDefault(name, policies.peerOf(name)));
    Term all = Term.copying(Atom.scan(given), node.types());
    Optional<Term> clean =
        clean(
            relation,
            barring,
            all,
            ground -> Expr.of(ground.equals(provider) || reliance.isCertain(name, ground)));
    Optional<Term> copies = clean.map(term -> term.withHead(all.head()));
    Optional<Term> added =
        curation
            .accepted()
            .map(
                accepted ->
                    copies.map(present -> unlessGiven(accepted, present, name)).orElse(accepted));
    definitions.add(
        new Node.Bag(name, node.types(), Stream.concat(copies.stream(), added.stream()).toList()));
    if (marking.hasDerived(name)) {
      Stream<Term> accepted =
          curation.accepted().stream().map(term -> marking.markedAsOwn(relation, term));
      definitions.add(
          new Node.Distinct(
              Marking.derived(name),
              NodeRole.Kind.DERIVED.in(name),
              marking.markedTypes(relation),
              Stream.concat(clean.stream(), accepted).toList()));
    }
  }

  /** Accepting a row that a source already has adds no copy. */
  private Term unlessGiven(Term accepted, Term given, String source) {
    String both =
        definitions.set(
            NodeRole.Kind.CONFIRMED.nameIn(source),
            NodeRole.Kind.CONFIRMED.in(source),
            GovernedNodes.within(given, given.head(), NodeRole.Kind.ACCEPTED.nameIn(source)));
    return GovernedNodes.outside(accepted, accepted.head(), both);
  }

  /**
   * A relation's term without its barred derivations, and with its marks. None, if all are barred.
   */
  private Optional<Term> clean(
      Relation relation, Barring by, Term term, java.util.function.Function<Ground, Expr> restsOn) {
    return by.unbarred(relation, term, restsOn)
        .map(left -> marking.marked(relation, curation(relation).withoutRejected(left), restsOn));
  }

  private Relation relation(String node) {
    return Objects.requireNonNull(relations.get(node), node);
  }

  private Curation curation(Relation relation) {
    return Objects.requireNonNull(curations.get(relation.node()));
  }

  private static Map<String, List<WrittenRow>> byRelation(List<WrittenRow> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row.relation().node()));
  }
}
