package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.FIRST_NAME;
import static dev.consort.rules.equality.Pairs.outside;
import static dev.consort.rules.equality.Pairs.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds which of a layer's possible pairs hold without the merges of classes in conflict. Only what
 * those merges reach is derived again, so where there is no conflict all these nodes are empty.
 *
 * <pre>
 * doubted     the unknowns of each class that is in conflict, or has a doubtful pair
 * r#doubtful  the rows with a derivation that exchanges such an unknown, or uses a doubtful row
 * r#needed    the rows that any derivation of a doubtful row uses
 * r#redone    the needed rows that are not doubtful, and what the rules derive from redone rows
 * </pre>
 *
 * A rule's pairs are the possible ones that are not doubtful, and the redone ones.
 */
final class SecondPass {
  private static final String DOUBTFUL = "#doubtful";
  private static final String NEEDED = "#needed";
  private static final String REDONE = "#redone";

  /** A row of a node that a term reads, perhaps through some exchanges. */
  private record Premise(String node, List<Expr> row, int atom, List<ExchangedNode> exchanges) {}

  private final Evidence evidence;
  private final EqualityNodes program;
  private final CopiedPolicies policies;
  private final Map<String, ExchangedNode> exchanges;

  /** The copies that read an exchange, directly or not. */
  private final Set<String> crossing;

  private final Map<String, List<Term>> needed = new TreeMap<>();

  SecondPass(Evidence evidence, EqualityNodes program, CopiedPolicies policies) {
    this.evidence = evidence;
    this.program = program;
    this.policies = policies;
    this.exchanges = evidence.exchanges.byNode();
    Predicate<String> isOutside = node -> !program.node(node).role().servesEqualities();
    this.crossing = program.downstream(exchanges.keySet(), isOutside);
    crossing.removeIf(isOutside.or(exchanges::containsKey));
  }

  /** The terms, where an unknown is the least of a class with no value only on this pass. */
  static Term whereSplitOff(Term term, Expr name, EqualClasses classes) {
    return outside(unblocked(term, name, classes), classes.name("moved"), name);
  }

  private static Term unblocked(Term term, Expr name, EqualClasses classes) {
    return outside(within(term, doubted(classes), name), classes.blocked(), name);
  }

  private static String doubted(EqualClasses classes) {
    return classes.name("doubted");
  }

  void define() {
    crossing.forEach(this::doubt);
    evidence.layer.sets().forEach(this::define);
    exchanges.values().forEach(this::redo);
    needed.forEach((node, terms) -> putGuide(node, NEEDED, terms));
    Stream.concat(crossing.stream(), needed.keySet().stream()).distinct().forEach(this::redo);
    for (String rule : evidence.feedingBack.keySet()) {
      List<Term> certain = certainPairs(rule).map(term -> term.from(Origin.NONE)).toList();
      program.put(program.node(rule).withInput(certain));
    }
  }

  private void doubt(String node) {
    List<Term> doubtful = new ArrayList<>();
    for (Term term : program.node(node).input()) {
      for (Premise premise : premises(term)) {
        if (crossing.contains(premise.node())) {
          doubtful.add(among(term, premise.row(), premise.node() + DOUBTFUL));
        }
        for (ExchangedNode exchange : premise.exchanges()) {
          for (EqualitySet set : exchange.sets()) {
            doubtful.add(within(term, doubted(classes(set)), exchange.ownName(premise.atom())));
          }
        }
        Term use =
            failing(node).isPresent()
                ? program.rowsOf(premise.node())
                : among(term, term.head(), node + DOUBTFUL).withHead(premise.row());
        needed.computeIfAbsent(premise.node(), none -> new ArrayList<>()).add(use);
      }
    }
    putGuide(node, DOUBTFUL, doubtful);
  }

  /** The rows that a term must read from the second pass. */
  private List<Premise> premises(Term term) {
    List<Premise> premises = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan && isRedone(scan.table())) {
        String node = scan.table().node();
        List<Expr> row = Expr.fields(atom, program.node(node).types());
        List<ExchangedNode> passed = new ArrayList<>();
        for (ExchangedNode each = exchanges.get(node); each != null; each = exchanges.get(node)) {
          passed.add(each);
          row = each.undone(row);
          node = each.input();
        }
        premises.add(new Premise(node, row, atom, passed));
      }
    }
    return premises;
  }

  private boolean isRedone(Table table) {
    return crossing.contains(table.node()) || exchanges.containsKey(table.node());
  }

  /**
   * An equality that can fail is redone whole, as a derivation that fails gives no row to doubt.
   */
  private Optional<List<Term>> failing(String node) {
    return Optional.ofNullable(evidence.models.get(node))
        .map(evidence.feedingBack::get)
        .filter(terms -> terms.stream().anyMatch(Term::canFail));
  }

  private void define(EqualitySet set) {
    EqualClasses classes = classes(set);
    List<Term> doubted = new ArrayList<>(classes.contested());
    Term known = Term.copying(Atom.scan(doubted(classes)), List.of(Type.TEXT));
    for (int side = 0; side < 2; side++) {
      doubted.add(
          known
              .joining(Atom.scan(classes.least()))
              .where(Pairs.equal(known.head().get(0), new Expr.Field(1, side, Type.TEXT)))
              .withHead(List.of(new Expr.Field(1, 1 - side, Type.TEXT))));
    }
    for (String rule : set.rules()) {
      if (evidence.feedingBack.containsKey(rule)) {
        Term pairs = program.rowsOf(evidence.pairsOf(rule) + DOUBTFUL);
        doubted.add(pairs.where(Pairs.present(FIRST_NAME)).withHead(List.of(FIRST_NAME)));
      }
    }
    classes.put(doubted(classes), doubted);

    StandIns standIns = new StandIns(set, program, REDONE);
    Expr value = new Pairs(set.type()).secondValue();
    standIns.define(
        set.rules().stream()
            .flatMap(this::certainPairs)
            .map(pairs -> unblocked(pairs, FIRST_NAME, classes))
            .toList(),
        valued -> classes.unlessOverruled(valued, FIRST_NAME, value),
        evidence.exchanges.needsEveryHub());
    classes.put(
        classes.name("moved"),
        Stream.of(standIns.hubs(), standIns.values())
            .map(node -> Term.copying(Atom.scan(node), List.of(Type.TEXT)))
            .toList());
  }

  private Stream<Term> certainPairs(String rule) {
    String possible = evidence.pairsOf(rule);
    Term all = program.pairsIn(possible, rule);
    return possible.equals(rule)
        ? Stream.of(all)
        : Stream.of(undoubted(all, possible), all.withAtom(0, Atom.scan(possible + REDONE)));
  }

  private void redo(ExchangedNode exchange) {
    List<ExchangedNode.Offer> offers = new ArrayList<>();
    for (EqualitySet set : exchange.sets()) {
      offers.add(new ExchangedNode.Offer(new StandIns(set, program, REDONE), (all, name) -> all));
      offers.add(
          new ExchangedNode.Offer(
              new StandIns(set, program, ""),
              (all, name) -> outside(all, doubted(classes(set)), name)));
    }
    evidence.exchanges.put(
        exchange, exchange.name() + REDONE, exchange.terms(exchange.input() + REDONE, offers));
  }

  private void redo(String node) {
    List<Term> terms = new ArrayList<>();
    if (needed.containsKey(node)) {
      Term rows = program.rowsOf(node);
      Term kept = among(rows, rows.head(), node + NEEDED);
      terms.add(crossing.contains(node) ? undoubted(kept, node) : kept);
    }
    if (crossing.contains(node)) {
      for (Term term : failing(node).orElseGet(() -> program.node(node).input())) {
        terms.add(
            premises(term).isEmpty() && failing(node).isEmpty()
                ? among(term, term.head(), node + DOUBTFUL)
                : term.mapTables(
                    table -> isRedone(table) ? Table.rows(table.node() + REDONE) : table));
      }
    }
    program.putLike(node, node + REDONE, NodeRole.Kind.EQUATED, terms);
    Optional.ofNullable(evidence.models.get(node))
        .filter(model -> crossing.contains(node))
        .ifPresent(model -> policies.copy(model, program.relation(node + REDONE)));
  }

  private static Term undoubted(Term rows, String node) {
    return rows.joining(Atom.absent(Table.rows(node + DOUBTFUL), same(rows, rows.head())));
  }

  private static Term among(Term term, List<Expr> row, String node) {
    return term.joining(Atom.scan(node)).where(same(term, row));
  }

  /** The next atom of a term has this row. */
  private static List<Expr> same(Term term, List<Expr> row) {
    List<Expr> next = Expr.fields(term.atoms().size(), row.stream().map(Expr::type).toList());
    return IntStream.range(0, row.size())
        .mapToObj(column -> Expr.test(Function.SAME, row.get(column), next.get(column)))
        .toList();
  }

  private void putGuide(String node, String part, List<Term> terms) {
    Node model = program.node(node);
    program.put(
        new Node.Distinct(
            node + part,
            NodeRole.Kind.CLASSES.in(model.owner()),
            model.types(),
            terms.stream().distinct().toList()));
  }

  private EqualClasses classes(EqualitySet set) {
    return new EqualClasses(set, program);
  }
}
