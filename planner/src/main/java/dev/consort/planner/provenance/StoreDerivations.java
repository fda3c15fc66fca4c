package dev.consort.planner.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.Stratifier;
import dev.consort.planner.equivalence.Shape;
import dev.consort.planner.equivalence.Shapes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each rule a table of its derivations.
 *
 * <pre>
 * before   far(A, C) :- edge(A, B), edge(B, C), A &lt; C.
 * after    far#rule…(A, B, C) :- edge(A, B), edge(B, C), A &lt; C.
 *          far(A, C) :- far#rule…(A, _, C).
 * </pre>
 *
 * The table has every column of every atom, those that are equated only once. Nothing else knows it
 * for what it is. The search folds it like any view, and in a recursion a row's support is looked
 * up in it, since it is now the only rule that derives the row. A rule that only copies columns of
 * one table needs none: that table lists its derivations. Nor does a cycle through a key get any,
 * as it keeps no ranks to look up, or one with {@code min} or {@code max}, where few derivations
 * count.
 */
public final class StoreDerivations {

  private static final int DIGEST_LENGTH = 12;

  private final Map<String, Node> defined;
  private final Map<String, Node> nodes;
  private final Shapes shapes = new Shapes();

  private StoreDerivations(Program program) {
    this.defined = program.nodes();
    this.nodes = new LinkedHashMap<>(defined);
  }

  public static Program in(Program program) {
    StoreDerivations rewrite = new StoreDerivations(program);
    // Under a policy or a key, the rules that users wrote define a hidden node.
    Set<String> relations =
        program.relations().stream()
            .filter(relation -> relation.kind() == Relation.Kind.RELATION)
            .map(Relation::node)
            .map(
                node ->
                    rewrite.defined.containsKey(NodeRole.Kind.DERIVED.nameIn(node))
                        ? NodeRole.Kind.DERIVED.nameIn(node)
                        : node)
            .collect(Collectors.toSet());
    List<Bracket> brackets = new ArrayList<>();
    for (Stratum stratum : program.strata()) {
      if (stratum instanceof Stratum.Alternation alternation) {
        brackets.addAll(alternation.brackets());
        continue;
      }
      if (stratum.keepsBest()) {
        continue;
      }
      for (Node node : stratum.nodes()) {
        if (relations.contains(node.name()) || node.role().kind() == NodeRole.Kind.UNMERGED) {
          List<Term> rules =
              node.input().stream()
                  .map(rule -> rewrite.overTable(node, rule, stratum.names()))
                  .toList();
          rewrite.nodes.put(node.name(), node.withInput(rules));
        }
      }
    }
    return new Program(
        Stratifier.stratify(rewrite.nodes.values(), brackets),
        program.relations(),
        program.feeds(),
        program.assertions(),
        program.governance());
  }

  /** Whether some rule of a program has such a table. */
  public static boolean isIn(Program program) {
    return program.nodes().values().stream()
        .anyMatch(node -> node.role().kind() == NodeRole.Kind.DERIVATIONS);
  }

  private Term overTable(Node relation, Term written, List<String> recursion) {
    Shape shape = shapes.of(written).orElse(null);
    if (shape == null
        || replacesUnknowns(written)
        || written.atoms().isEmpty()
        || (written.atoms().size() == 1 && written.conditions().isEmpty())) {
      return written;
    }
    Term rule = shape.term().from(written.origin());
    List<Expr> columns = fields(rule).map(shape.conditions()::rewrite).distinct().toList();
    Term body = rule.withHead(columns.isEmpty() ? List.of(Expr.of(true)) : columns);
    NodeRole role = NodeRole.Kind.DERIVATIONS.in(relation.owner());
    String name =
        role.kind().nameIn(relation.name()) + Digests.of(shape.key()).substring(0, DIGEST_LENGTH);
    boolean recurs = body.reads().anyMatch(read -> recursion.contains(read.table().node()));
    nodes.put(
        name,
        recurs
            ? new Node.Distinct(name, role, body.types(), List.of(body))
            : new Node.Bag(name, role, body.types(), List.of(body)));
    List<Expr> head =
        rule.head().stream()
            .map(
                value ->
                    value.substitute(
                        field -> new Expr.Field(0, columns.indexOf(field), field.type())))
            .toList();
    return new Term(
        written.coefficient(), List.of(Atom.scan(name)), List.of(), head, written.origin());
  }

  /** Such a term is no rule. The rules of its relation define the node that it reads. */
  private boolean replacesUnknowns(Term term) {
    return !term.origin().place().isKnown()
        && term.reads()
            .map(read -> Objects.requireNonNull(defined.get(read.table().node())))
            .anyMatch(read -> read.role().servesEqualities());
  }

  /** Widest atoms first, so that a join which only filters leaves the columns as they were. */
  private Stream<Expr> fields(Term rule) {
    return IntStream.range(0, rule.atoms().size())
        .boxed()
        .sorted(Comparator.comparing(atom -> -columnsOf(rule.atoms().get(atom)).size()))
        .flatMap(atom -> Expr.fields(atom, columnsOf(rule.atoms().get(atom))).stream());
  }

  private List<Type> columnsOf(Atom atom) {
    if (atom instanceof Atom.Scan scan) {
      return Objects.requireNonNull(defined.get(scan.table().node())).types();
    }
    return atom instanceof Atom.Generator generator ? List.of(generator.type()) : List.of();
  }
}
