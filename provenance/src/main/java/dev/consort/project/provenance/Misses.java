package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out how near each rule comes to rows that are not there. */
final class Misses {
  /** A field that is left has no known value. */
  private static final ExpressionText TEXT = new ExpressionText(field -> "_");

  private final Reader reader;
  private final Roles roles;
  private final Obstacles obstacles;

  /** What is met and unmet of one term, and of the hidden nodes under it. */
  private record Attempt(Origin origin, List<Pattern> found, List<Absence.Lack> lacks) {}

  Misses(Reader reader) {
    this.reader = reader;
    this.roles = reader.roles;
    this.obstacles = new Obstacles(reader);
  }

  Absence explain(Pattern pattern) {
    Set<Absence.Obstacle> inTheWay = new LinkedHashSet<>(obstacles.to(pattern));
    List<Absence.Miss> misses = new ArrayList<>();
    for (Attempt attempt : attempts(pattern.relation().node(), pattern.values())) {
      attempt
          .found()
          .forEach(row -> obstacles.hiding(row, pattern.relation()).ifPresent(inTheWay::add));
      if (inTheWay.isEmpty()) {
        blameResult(attempt, asWritten(pattern.relation().node()), attempt.lacks());
        if (attempt.lacks().isEmpty() && unmerged(pattern.relation().node()).isPresent()) {
          attempt.lacks().add(lack(Absence.Need.RESULT, "an equality replaces its unknown"));
        }
      }
      misses.add(
          new Absence.Miss(
              attempt.origin().rule(),
              attempt.origin().place(),
              attempt.found().stream().map(this::fact).distinct().sorted().toList(),
              attempt.lacks()));
    }
    return new Absence(pattern.toString(), pattern.relation(), List.copyOf(inTheWay), misses);
  }

  /** Over the terms as they were written, so that a policy never looks like a missing row. */
  private List<Attempt> attempts(String name, Map<Integer, @Nullable Object> wanted) {
    Optional<String> unmerged = unmerged(name);
    if (unmerged.isPresent()) {
      return attempts(unmerged.get(), wanted);
    }
    Node node = asWritten(name);
    return written(name).stream()
        .filter(
            term ->
                term.reads()
                    .noneMatch(
                        read -> roles.leafKind(read.table().node()) == Explanation.Kind.FACT))
        .sorted(Comparator.comparing(term -> term.origin().place()))
        .flatMap(term -> ProofTerm.of(node, term, roles))
        .map(branch -> attempt(branch, wanted))
        .toList();
  }

  private List<Term> written(String name) {
    return roles.program.governance().written().getOrDefault(name, asWritten(name).input());
  }

  /** The node that holds a relation's rules, if equalities replace unknowns in what they give. */
  private Optional<String> unmerged(String name) {
    return written(name).stream()
        .flatMap(Term::reads)
        .map(read -> read.table().node())
        .filter(read -> roles.kind(read) == NodeRole.Kind.UNMERGED)
        .filter(read -> roles.node(read).owner().equals(roles.node(name).owner()))
        .findFirst();
  }

  private Node asWritten(String name) {
    return roles.nodes.getOrDefault(NodeRole.Kind.GIVEN.nameIn(name), roles.node(name));
  }

  private Attempt attempt(ProofTerm branch, Map<Integer, @Nullable Object> wanted) {
    Attempt attempt = new Attempt(branch.term().origin(), new ArrayList<>(), new ArrayList<>());
    TermParts body = new TermParts(branch, wanted, roles);
    if (!body.fitsHead()) {
      attempt.lacks().add(lack(Absence.Need.HEAD, "cannot give these values"));
      return attempt;
    }
    NearestBinding binding = NearestBinding.of(body, reader);
    UnaryOperator<Expr> bound =
        expression ->
            expression.substitute(
                field ->
                    binding.values().containsKey(body.variable(field))
                        ? new Expr.Literal(binding.values().get(body.variable(field)), field.type())
                        : field);
    for (int part = 0; part < body.parts(); part++) {
      boolean isMet = binding.met().get(part);
      if (part < body.atoms.size() && body.atoms.get(part) instanceof Atom.Scan scan) {
        List<Expr> fields = body.fields(part);
        addRow(
            attempt,
            scan.table().node(),
            known(
                IntStream.range(0, fields.size()).boxed().toList(),
                column -> bound.apply(fields.get(column))),
            isMet);
      } else if (!isMet) {
        unmet(body, part, bound).ifPresent(attempt.lacks()::add);
      }
    }
    return attempt;
  }

  private void addRow(
      Attempt attempt, String node, Map<Integer, @Nullable Object> values, boolean isMet) {
    if (!roles.holdsRows(node)) {
      descend(attempt, roles.node(node), values, isMet);
      return;
    }
    Pattern pattern = new Pattern(roles.relation(node), values);
    if (isMet) {
      attempt.found().add(pattern);
    } else {
      attempt
          .lacks()
          .add(new Absence.Lack(Absence.Need.ROW, pattern.toString(), obstacles.to(pattern)));
    }
  }

  /** A hidden row is told by the nearest of its own terms. */
  private void descend(
      Attempt outer, Node hidden, Map<Integer, @Nullable Object> values, boolean isMet) {
    Optional<Attempt> nearest =
        attempts(hidden.name(), values).stream()
            .min(
                Comparator.comparing(
                        (Attempt each) ->
                            each.lacks().stream()
                                .anyMatch(lack -> lack.need() == Absence.Need.HEAD))
                    .thenComparing(each -> each.lacks().size()));
    nearest.ifPresent(inner -> outer.found().addAll(inner.found()));
    if (isMet) {
      return;
    }
    List<Absence.Lack> lacks = nearest.map(Attempt::lacks).orElse(List.of());
    outer.lacks().addAll(lacks);
    blameResult(outer, hidden, lacks);
  }

  /** Where a grouped node has its input, what is missing is the result. */
  private static void blameResult(Attempt attempt, Node node, List<Absence.Lack> ofInput) {
    if (ofInput.isEmpty() && node.keepsBest()) {
      attempt.lacks().add(lack(Absence.Need.RESULT, "only the best value of its group is kept"));
    } else if (ofInput.isEmpty() && node instanceof Node.Grouped) {
      attempt
          .lacks()
          .add(
              lack(
                  Absence.Need.RESULT,
                  node instanceof Node.Top
                      ? "the row falls outside a limit"
                      : "its group has other results"));
    }
  }

  /** Nothing for a part that waits on a variable of a missing row. */
  private Optional<Absence.Lack> unmet(TermParts body, int part, UnaryOperator<Expr> bound) {
    if (part >= body.atoms.size()) {
      return Optional.of(bound.apply(body.tests.get(part - body.atoms.size())))
          .filter(test -> test.fields().findAny().isEmpty())
          .map(test -> lack(Absence.Need.CONDITION, TEXT.of(test)));
    }
    Atom atom = body.atoms.get(part).mapExpressions(bound);
    if (atom.expressions().stream().flatMap(Expr::fields).anyMatch(field -> field.atom() != part)) {
      return Optional.empty();
    }
    if (atom instanceof Atom.Generator generator) {
      String piece = TEXT.of(bound.apply(body.fields(part).get(0)));
      return Optional.of(
          lack(
              Absence.Need.CONDITION,
              piece + " in " + generator.function() + TEXT.list(generator.expressions())));
    }
    NegatedPattern negation = NegatedPattern.of((Atom.Absent) atom, part, roles);
    List<Integer> columns = List.copyOf(negation.arguments().keySet());
    Term arguments =
        Term.of(
            List.of(),
            List.of(),
            Stream.concat(
                    negation.arguments().values().stream().map(Reader::portable),
                    Stream.of(Expr.of(true)))
                .toList());
    List<@Nullable Object> row = reader.first(arguments, 1).get(0);
    return Optional.of(
        lack(
            Absence.Need.ABSENCE,
            negation.text(
                known(
                    columns,
                    column -> new Expr.Literal(row.get(columns.indexOf(column)), Type.TEXT)))));
  }

  private static Map<Integer, @Nullable Object> known(
      List<Integer> columns, IntFunction<Expr> value) {
    Map<Integer, @Nullable Object> values = new TreeMap<>();
    for (int column : columns) {
      if (value.apply(column) instanceof Expr.Literal literal) {
        values.put(column, literal.value());
      }
    }
    return values;
  }

  private Fact fact(Pattern row) {
    return roles.fact(row.relation().node(), new ArrayList<>(row.values().values()));
  }

  private static Absence.Lack lack(Absence.Need need, String text) {
    return new Absence.Lack(need, text, List.of());
  }
}
