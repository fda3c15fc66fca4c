package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.DeferFailures;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out how near each rule comes to rows that are not there. */
final class Misses {
  /** A field that is left has no known value. */
  private static final ExpressionText TEXT = new ExpressionText(field -> "_");

  /** Of the attempts of one rule that are equally near. */
  private static final int MOST_ATTEMPTS = 10;

  private static final int MOST_BLOCKERS = 5;

  private final Reader reader;
  private final Roles roles;
  private final Obstacles obstacles;

  /**
   * What is met and unmet of one term, and of the hidden nodes under it.
   *
   * @param omitted how many others after it are as near, and are left out
   */
  private record Attempt(
      Origin origin, List<Pattern> found, List<Absence.Lack> lacks, int omitted) {
    Attempt and(Attempt more) {
      return new Attempt(
          origin, joined(found, more.found), joined(lacks, more.lacks), omitted + more.omitted);
    }

    Attempt omitting(int more) {
      return and(new Attempt(origin, List.of(), List.of(), more));
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
      return Stream.concat(first.stream(), second.stream())
          .collect(Collectors.toCollection(ArrayList::new));
    }
  }

  Misses(Reader reader) {
    this.reader = reader;
    this.roles = reader.roles;
    this.obstacles = new Obstacles(reader);
  }

  Absence explain(Pattern pattern) {
    Set<Absence.Obstacle> inTheWay = new LinkedHashSet<>(obstacles.to(pattern));
    List<Absence.Miss> misses = new ArrayList<>();
    for (Attempt attempt : attempts(pattern.relation().node(), pattern.values(), MOST_ATTEMPTS)) {
      attempt
          .found()
          .forEach(row -> obstacles.hiding(row, pattern.relation()).ifPresent(inTheWay::add));
      if (inTheWay.isEmpty()) {
        blameResult(attempt, asWritten(pattern.relation().node()), attempt.lacks());
        if (attempt.lacks().isEmpty() && unmerged(pattern.relation().node()).isPresent()) {
          boolean isPair =
              roles.kind(unmerged(pattern.relation().node()).get()) == NodeRole.Kind.EQUATED;
          String cause =
              isPair ? "it needs a merge that is in conflict" : "an equality replaces its unknown";
          attempt.lacks().add(lack(Absence.Need.RESULT, cause));
        }
      }
      misses.add(
          new Absence.Miss(
              attempt.origin().rule(),
              attempt.origin().place(),
              attempt.found().stream().map(this::fact).distinct().sorted().toList(),
              attempt.lacks(),
              attempt.omitted()));
    }
    return new Absence(pattern.toString(), pattern.relation(), List.copyOf(inTheWay), misses);
  }

  /** Over the terms as they were written, so that a policy never looks like a missing row. */
  private List<Attempt> attempts(String name, Map<Integer, @Nullable Object> wanted, int most) {
    Optional<String> unmerged = unmerged(name);
    if (unmerged.isPresent()) {
      return attempts(unmerged.get(), wanted, most);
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
        .flatMap(branch -> nearest(branch, wanted, most).stream())
        .toList();
  }

  private List<Term> written(String name) {
    return roles.program.governance().written().getOrDefault(name, asWritten(name).input());
  }

  /** The node that holds a relation's rules, if equalities replace or sift what they give. */
  private Optional<String> unmerged(String name) {
    return written(name).stream()
        .flatMap(Term::reads)
        .map(read -> read.table().node())
        .filter(read -> roles.kind(read) == NodeRole.Kind.UNMERGED || isPossiblePairs(read, name))
        .filter(read -> roles.node(read).owner().equals(roles.node(name).owner()))
        .findFirst();
  }

  private boolean isPossiblePairs(String read, String name) {
    return roles.kind(read) == NodeRole.Kind.EQUATED
        && roles.program.governance().equalities().stream()
            .anyMatch(equality -> equality.relation().equals(name));
  }

  private Node asWritten(String name) {
    return roles.nodes.getOrDefault(NodeRole.Kind.GIVEN.nameIn(name), roles.node(name));
  }

  /** Up to so many of the attempts that come nearest. */
  private List<Attempt> nearest(ProofTerm branch, Map<Integer, @Nullable Object> wanted, int most) {
    Attempt start = new Attempt(branch.term().origin(), List.of(), List.of(), 0);
    TermParts body = new TermParts(branch, wanted, roles);
    if (!body.fitsHead()) {
      return List.of(start.and(lacking(lack(Absence.Need.HEAD, "cannot give these values"))));
    }
    List<NearestBinding> bindings = NearestBinding.of(body, reader);
    if (bindings.size() == 1 || bindings.get(0).met().cardinality() == body.parts()) {
      return follow(start, body, bindings.get(0), most);
    }
    return first(
        bindings.stream()
            .limit(most)
            .flatMap(binding -> follow(start, body, binding, 1).stream())
            .distinct()
            .toList(),
        most,
        Math.max(0, bindings.size() - most));
  }

  /** One attempt, unless a hidden row that it lacks can be missed in several ways. */
  private List<Attempt> follow(Attempt start, TermParts body, NearestBinding binding, int most) {
    UnaryOperator<Expr> bound =
        expression ->
            expression.substitute(
                field ->
                    binding.values().containsKey(body.variable(field))
                        ? new Expr.Literal(binding.values().get(body.variable(field)), field.type())
                        : field);
    List<Attempt> attempts = List.of(start.omitting(0));
    for (int part = 0; part < body.parts(); part++) {
      boolean isMet = binding.met().get(part);
      List<Attempt> ways;
      if (part < body.atoms.size() && body.atoms.get(part) instanceof Atom.Scan scan) {
        List<Expr> fields = body.fields(part);
        Map<Integer, @Nullable Object> values =
            known(
                IntStream.range(0, fields.size()).boxed().toList(),
                column -> bound.apply(fields.get(column)));
        ways = row(scan.table().node(), values, isMet, attempts.size() == 1 ? most : 1);
      } else {
        ways = isMet ? List.of() : unmet(body, part, bound).map(Misses::lacking).stream().toList();
      }
      if (!ways.isEmpty()) {
        attempts = attempts.stream().flatMap(sofar -> ways.stream().map(sofar::and)).toList();
      }
    }
    return attempts;
  }

  private List<Attempt> row(
      String node, Map<Integer, @Nullable Object> values, boolean isMet, int most) {
    if (roles.kind(node) == NodeRole.Kind.CLOCK) {
      return isMet
          ? List.of()
          : List.of(lacking(lack(Absence.Need.CONDITION, "its comparison with the clock")));
    }
    if (roles.kind(node) == NodeRole.Kind.CLASSES) {
      String sparse = "only the least unknown of a group is paired with the others";
      return isMet ? List.of() : List.of(lacking(lack(Absence.Need.RESULT, sparse)));
    }
    if (!roles.holdsRows(node)) {
      return descend(roles.node(node), values, isMet, most);
    }
    Pattern pattern = new Pattern(roles.relation(node), values);
    return List.of(
        isMet
            ? new Attempt(Origin.NONE, List.of(pattern), List.of(), 0)
            : lacking(
                new Absence.Lack(
                    Absence.Need.ROW, pattern.toString(), obstacles.to(pattern), List.of())));
  }

  /** A hidden row is told by the nearest attempts of its own terms. */
  private List<Attempt> descend(
      Node hidden, Map<Integer, @Nullable Object> values, boolean isMet, int most) {
    Comparator<Attempt> distance =
        Comparator.comparing(
                (Attempt each) ->
                    each.lacks().stream().anyMatch(lack -> lack.need() == Absence.Need.HEAD))
            .thenComparing(each -> each.lacks().size());
    List<Attempt> all = attempts(hidden.name(), values, isMet ? 1 : most);
    Attempt best =
        all.stream()
            .min(distance)
            .orElseGet(() -> new Attempt(Origin.NONE, List.of(), new ArrayList<>(), 0));
    if (isMet) {
      return List.of(new Attempt(Origin.NONE, best.found(), List.of(), 0));
    }
    if (best.lacks().isEmpty()) {
      blameResult(best, hidden, List.of());
      return List.of(best);
    }
    return first(
        all.stream().filter(each -> distance.compare(each, best) == 0).distinct().toList(),
        most,
        0);
  }

  /** The last of them counts the rest, and some more. */
  private static List<Attempt> first(List<Attempt> attempts, int most, int more) {
    List<Attempt> kept = new ArrayList<>(attempts.subList(0, Math.min(most, attempts.size())));
    int rest = attempts.stream().skip(most).mapToInt(each -> 1 + each.omitted()).sum();
    kept.set(kept.size() - 1, kept.get(kept.size() - 1).omitting(rest + more));
    return kept;
  }

  private static Attempt lacking(Absence.Lack lack) {
    return new Attempt(Origin.NONE, List.of(), List.of(lack), 0);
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
            Stream.concat(negation.arguments().values().stream(), Stream.of(Expr.of(true)))
                .toList());
    List<@Nullable Object> row = reader.first(arguments, 1).get(0);
    String pattern =
        negation.text(
            known(
                columns, column -> new Expr.Literal(row.get(columns.indexOf(column)), Type.TEXT)));
    List<Fact> present =
        negation.relation() == null ? List.of() : blockers((Atom.Absent) atom, negation.relation());
    return Optional.of(new Absence.Lack(Absence.Need.ABSENCE, pattern, List.of(), present));
  }

  /** The rows that a negated pattern matches, once all its arguments are constants. */
  private List<Fact> blockers(Atom.Absent absent, Relation relation) {
    Node read = roles.node(absent.table().node());
    Term looked =
        roles.holdsRows(read.name())
            ? Term.copying(Atom.scan(read.name()), read.types())
            : DeferFailures.ignored(read.input().get(0));
    Term matching =
        looked.where(
            absent.match().stream()
                .map(each -> each.substitute(field -> looked.head().get(field.column())))
                .toList());
    return reader
        .first(matching.withHead(Expr.fields(0, relation.storedTypes())), MOST_BLOCKERS)
        .stream()
        .map(row -> roles.fact(relation.node(), row))
        .toList();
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
    return new Absence.Lack(need, text, List.of(), List.of());
  }
}
