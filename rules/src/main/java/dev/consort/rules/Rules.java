package dev.consort.rules;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.algebra.program.Stratifier;
import dev.consort.rules.checking.Author;
import dev.consort.rules.checking.CheckedProgram;
import dev.consort.rules.checking.Schema;
import dev.consort.rules.equality.MergeUnknowns;
import dev.consort.rules.lowering.Lowering;
import dev.consort.rules.lowering.Monotony;
import dev.consort.rules.sharing.Authors;
import dev.consort.rules.sharing.Shares;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.trust.Govern;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a project's rule files, in two steps because rules and views read each other.
 *
 * <pre>
 * Rules rules = Rules.parse(files, "carol", publications, types, tables);
 * … compile the views against rules.declared() …
 * Compilation compilation = rules.compile(views, viewNodes, viewProblems);
 * </pre>
 */
public final class Rules {
  private final List<Problem> earlyProblems = new ArrayList<>();
  private final String self;
  private final Authors authors;
  private final Schema declarations;

  private Rules(
      List<ProgramFile> files,
      String self,
      Map<String, ProgramFile> publications,
      TypeNames types,
      Map<String, List<Column>> tables) {
    this.self = self;
    authors = new Authors(self, files, publications, earlyProblems);
    declarations = Schema.declare(authors.all(), types, tables, earlyProblems);
  }

  /**
   * Reads {@code .dl} files. It never throws: {@link #compile} reports what is wrong.
   *
   * @param publications by peer, the programs that have been pulled
   * @param tables by node, the columns of the sources {@link #withoutColumns}
   */
  public static Rules parse(
      List<ProgramFile> files,
      String projectName,
      Map<String, ProgramFile> publications,
      TypeNames types,
      Map<String, List<Column>> tables) {
    return new Rules(files, projectName, publications, types, tables);
  }

  /** The same, for a project with no types and no tables of its own. */
  public static Rules parse(
      List<ProgramFile> files, String projectName, Map<String, ProgramFile> publications) {
    return parse(files, projectName, publications, TypeNames.DEFAULT, Map.of());
  }

  /** The sources in some files that take their columns from their tables. */
  public static Map<Relation, SourceFeed.External> withoutColumns(List<ProgramFile> files) {
    Map<Relation, SourceFeed.External> sources = new LinkedHashMap<>();
    Author own = new Authors("", files, Map.of(), new ArrayList<>()).all().get(0);
    for (Statement.Declaration each : own.only(Statement.Declaration.class).toList()) {
      if (each.columns().isEmpty() && each.feed() instanceof SourceFeed.External table) {
        sources.put(
            new Relation(
                each.name().text(),
                Relation.Kind.SOURCE,
                List.of(),
                List.of(),
                each.name().place()),
            table);
      }
    }
    return sources;
  }

  /** The peers that some files declare. */
  public static List<String> peersNamed(List<ProgramFile> files) {
    List<ProgramFile> likely = files.stream().filter(file -> file.text().contains("peer")).toList();
    return new Authors("", likely, Map.of(), new ArrayList<>()).reached();
  }

  /** Adds the kept sources that SQL declares, and what is wrong with them. */
  public void declareKept(List<Relation> sources, List<Problem> problems) {
    earlyProblems.addAll(problems);
    sources.forEach(source -> declarations.declareKept(source, earlyProblems));
  }

  /** The sources and relations that views may read, with their visible columns. */
  public List<Relation> declared() {
    return declarations.visible();
  }

  /** Where a declared relation's rows come from, if it is a source. */
  public @Nullable SourceFeed feed(Relation relation) {
    return declarations.feeds().get(relation.node());
  }

  /**
   * The whole program.
   *
   * @param views every view; one that did not compile has no columns, so that its uses are no
   *     errors
   * @param viewNodes the views' nodes, hidden ones included
   * @param viewProblems what is wrong with the views
   * @throws ConsortException with every problem of the rules and the views
   */
  public Compilation compile(
      List<Relation> views, List<Node> viewNodes, List<Problem> viewProblems) {
    List<Problem> problems = new ArrayList<>(earlyProblems);
    if (!authors.readToTheEnd()) {
      // Whatever was not read may declare the names that would now seem unknown.
      throw failure(problems);
    }
    viewProblems.stream()
        .filter(problem -> !followsFromBroken(problem))
        .map(this::withHelpToPull)
        .forEach(problems::add);
    Schema schema = declarations.with(views, problems);
    CheckedProgram checked = CheckedProgram.check(authors.all(), self, schema, problems);
    Network network =
        new Network(
            authors.reached(), Shares.check(authors.all(), self, schema, viewNodes, problems));
    Lowering lowered = Lowering.of(checked, problems);
    Map<String, Node> nodes = new LinkedHashMap<>();
    lowered.nodes().forEach(node -> nodes.put(node.name(), node));
    viewNodes.stream()
        .filter(node -> !schema.broken().contains(node.name()))
        .forEach(node -> nodes.put(node.name(), node));
    List<Stratum> strata = List.of();
    try {
      strata = Stratifier.stratify(nodes.values());
    } catch (ConsortException cycles) {
      problems.addAll(cycles.problems());
    }
    if (!problems.isEmpty()) {
      throw failure(problems);
    }
    Program plain =
        new Program(
            strata,
            lowered.relations(),
            lowered.feeds(),
            checked.assertions(),
            Governance.withoutPolicies(
                checked.policies().self(), checked.policies().providers(), network));
    Set<String> ofViews = viewNodes.stream().map(Node::name).collect(Collectors.toSet());
    Monotony.refusePolicies(plain, checked.policies());
    Compilation governed =
        MergeUnknowns.apply(
            new Compilation(plain, lowered.facts()),
            checked.equalities(),
            ofViews,
            checked.policies(),
            (merging, policies) -> Govern.apply(merging, ofViews, policies, lowered.conditions()));
    Monotony.check(governed.program());
    return governed;
  }

  /** Whether a view only misses a name whose declaration has a problem of its own. */
  private boolean followsFromBroken(Problem problem) {
    return problem.code() == Problem.Code.UNKNOWN_RELATION
        && declarations.broken().contains(Relation.nodeOf(problem.relation()));
  }

  private Problem withHelpToPull(Problem problem) {
    return problem.code() == Problem.Code.UNKNOWN_RELATION
            && declarations.isUnpublished(Relation.nodeOf(problem.relation()))
        ? problem.withHelp(
            "a view needs the columns, which come with the peer's first publication: run `consort pull` once there is one")
        : problem;
  }

  private static ConsortException failure(List<Problem> problems) {
    ConsortException all = new ConsortException(problems);
    if (all.problems().size() <= Limits.PROBLEMS) {
      return all;
    }
    List<Problem> first = new ArrayList<>(all.problems().subList(0, Limits.PROBLEMS));
    first.add(first.remove(first.size() - 1).withNote("more problems follow, and are not shown"));
    return new ConsortException(first);
  }
}
