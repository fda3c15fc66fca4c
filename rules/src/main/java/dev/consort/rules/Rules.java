package dev.consort.rules;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.Stratifier;
import dev.consort.rules.checking.CheckedProgram;
import dev.consort.rules.checking.Schema;
import dev.consort.rules.lowering.Lowering;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import dev.consort.rules.trust.Govern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compiles a project's rule files, in two steps because rules and views read each other.
 *
 * <pre>
 * Rules rules = Rules.parse(files, "carol");
 * … compile the views against rules.declared() …
 * Compilation compilation = rules.compile(views, viewNodes, viewProblems);
 * </pre>
 */
public final class Rules {
  private final List<Statement> statements = new ArrayList<>();
  private final List<Problem> earlyProblems = new ArrayList<>();
  private final Schema declarations;
  private final boolean readToTheEnd;

  private final String self;

  private Rules(List<ProgramFile> files, String self) {
    this.self = self;
    boolean whole = true;
    for (ProgramFile file :
        files.stream().sorted(Comparator.comparing(ProgramFile::path)).toList()) {
      whole &= StatementReader.read(file, statements, earlyProblems);
    }
    readToTheEnd = whole;
    declarations = Schema.declare(statements, earlyProblems);
  }

  /** Reads {@code .dl} files. It never throws: {@link #compile} reports what is wrong. */
  public static Rules parse(List<ProgramFile> files, String projectName) {
    return new Rules(files, projectName);
  }

  /** The sources and relations that are declared rightly, with their visible columns. */
  public List<Relation> declared() {
    return declarations.relations();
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
    if (!readToTheEnd) {
      // Whatever was not read may declare the names that would now seem unknown.
      throw failure(problems);
    }
    viewProblems.stream().filter(problem -> !followsFromBroken(problem)).forEach(problems::add);
    Schema schema = declarations.with(views, problems);
    CheckedProgram checked = CheckedProgram.check(statements, self, schema, problems);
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
            strata, lowered.relations(), lowered.feeds(), checked.assertions(), Governance.NONE);
    Set<String> ofViews = viewNodes.stream().map(Node::name).collect(Collectors.toSet());
    return Govern.apply(
        new Compilation(plain, lowered.facts()), ofViews, checked.policies(), lowered.conditions());
  }

  /** Whether a view only misses a name whose declaration has a problem of its own. */
  private boolean followsFromBroken(Problem problem) {
    return problem.category() == Problem.Category.NAME
        && Arrays.stream(Relation.nodeOf(problem.message()).split("[`'\"]", -1))
            .anyMatch(declarations.broken()::contains);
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
