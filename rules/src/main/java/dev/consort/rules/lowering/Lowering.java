package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.rules.checking.CheckedProgram;
import dev.consort.rules.checking.Fitting;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Rule;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a checked program. A source is a source node, and a relation is the distinct rows of
 * one term per rule, plus a copy of the hidden source that holds its facts. No node depends on the
 * names of variables or on where and in what order rules were written.
 *
 * @param relations with their hidden columns; views too
 * @param nodes all but the views'
 * @param conditions per rule that says which rows a {@code distrust} means, its conditions on them
 */
public record Lowering(
    List<Relation> relations,
    List<Node> nodes,
    Map<String, SourceFeed> feeds,
    Map<String, List<List<@Nullable Object>>> facts,
    Map<Rule, List<Expr>> conditions) {

  /** Lowers a program, and adds a problem for each chase that might not end. */
  public static Lowering of(CheckedProgram program, List<Problem> problems) {
    problems.addAll(WeakAcyclicity.check(program.rules(), program.schema().relations()));
    Policies policies = program.policies();
    List<WrittenRow> rows =
        Stream.of(program.facts(), policies.accepted(), policies.rejected())
            .flatMap(List::stream)
            .toList();
    UnknownColumns unknowns = new UnknownColumns(program.rules(), rows, program.equalities());
    Map<String, Node> nodes = new TreeMap<>();
    BestColumns best = new BestColumns(program.rules(), policies.self(), problems);
    Map<String, List<Term>> terms = terms(program.rules(), best, unknowns, nodes);
    Map<String, List<WrittenRow>> written = new HashMap<>();
    for (WrittenRow fact : program.facts()) {
      written.computeIfAbsent(fact.relation().node(), node -> new ArrayList<>()).add(fact);
    }
    List<Relation> relations = program.schema().relations().stream().map(unknowns::stored).toList();
    Map<String, SourceFeed> feeds = new TreeMap<>(program.schema().feeds());
    Map<String, List<List<@Nullable Object>>> facts = new TreeMap<>();
    for (Relation relation : relations) {
      String name = relation.node();
      if (relation.kind() == Relation.Kind.SOURCE) {
        nodes.put(name, new Node.Source(name, relation.storedTypes()));
      } else if (relation.kind() == Relation.Kind.RELATION) {
        List<Term> input = new ArrayList<>(terms.getOrDefault(name, List.of()));
        List<WrittenRow> own = written.get(name);
        if (own != null) {
          String source = NodeRole.Kind.FACTS.nameIn(name);
          nodes.put(
              source,
              new Node.Source(source, NodeRole.Kind.FACTS.in(name), relation.storedTypes()));
          feeds.put(source, new SourceFeed.Written());
          facts.put(source, rows(own, relation));
          input.add(
              Term.copying(Atom.scan(source), relation.storedTypes())
                  .from(new Origin("", Relation.peerOf(name), own.get(0).place())));
        }
        nodes.put(
            name,
            new Node.Distinct(
                name,
                NodeRole.NAMED,
                relation.storedTypes(),
                inCanonicalOrder(input),
                best.of(name)));
      }
    }
    Map<Rule, List<Expr>> conditions = new HashMap<>();
    for (Policies.Distrust distrust : policies.distrusts()) {
      Rule rule = distrust.matching();
      conditions.put(
          rule, new LoweredBody(rule, unknowns, nodes).giving(rule.heads().get(0)).conditions());
    }
    return new Lowering(relations, List.copyOf(nodes.values()), feeds, facts, conditions);
  }

  private static Map<String, List<Term>> terms(
      List<Rule> written, BestColumns best, UnknownColumns unknowns, Map<String, Node> nodes) {
    List<Rule> rules = new ArrayList<>(written);
    written.forEach(rule -> rules.addAll(GeneratorGuards.of(rule)));
    Map<String, List<Term>> terms = new HashMap<>();
    for (Rule rule : rules) {
      LoweredBody body = new LoweredBody(rule, unknowns, nodes);
      for (Rule.Head head : rule.heads()) {
        terms
            .computeIfAbsent(head.relation().node(), node -> new ArrayList<>())
            .add(
                rule.aggregations().isEmpty()
                    ? body.giving(head)
                    : best.isOfferedBy(rule)
                        ? body.givingEachMatch(head)
                        : RuleGroups.lower(rule, body, nodes));
      }
    }
    return terms;
  }

  private static List<List<@Nullable Object>> rows(List<WrittenRow> facts, Relation relation) {
    Set<List<@Nullable Object>> rows = new LinkedHashSet<>();
    facts.forEach(fact -> rows.add(WrittenCell.stored(fact.cells(), relation)));
    return List.copyOf(rows);
  }

  private static List<Term> inCanonicalOrder(List<Term> terms) {
    record Keyed(String key, Term term) {}
    return terms.size() < 2
        ? List.copyOf(terms)
        : terms.stream()
            .map(term -> new Keyed(key(term), term))
            .sorted(Comparator.comparing(Keyed::key))
            .map(Keyed::term)
            .toList();
  }

  /** Tells terms apart, wherever they were written. */
  static String key(Term term) {
    // The text "null" prints as null does, so the places of the nulls are added.
    return term.from(Origin.NONE).toString()
        + term.expressions().flatMap(Expr::parts).map(Fitting::isNull).toList();
  }
}
