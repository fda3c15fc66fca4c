package dev.consort.sql;

import dev.consort.algebra.Node;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.binding.MeaningChange;
import dev.consort.sql.binding.VisibleRelations;
import dev.consort.sql.syntax.FunctionDefinition;
import dev.consort.sql.syntax.SqlFileReader;
import dev.consort.sql.syntax.SqlStatement;
import dev.consort.sql.syntax.ViewDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compiles each view after those that it reads, and gathers every view's first problem. */
final class ViewCompiler implements VisibleRelations {
  private final Map<String, Relation> known = new TreeMap<>();
  private final Map<String, ViewDefinition> definitions = new TreeMap<>();
  private final Map<String, Relation> inputs = new TreeMap<>();
  private final SqlNames sqlNames;
  private final PrimaryKeys keys;
  private final TypeNames types;
  private final Set<Problem> changes = new LinkedHashSet<>();
  private final Set<String> failed = new TreeSet<>();
  private final List<Relation> relations = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  /** The views being compiled: each reads the next, and the last is at work. */
  private final List<String> waiting = new ArrayList<>();

  /** Sets a view aside until one that it reads is done, so that long chains need no deep stack. */
  private static final class Postponed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  ViewCompiler(
      List<Relation> declared,
      Map<String, String> tables,
      Map<String, List<String>> tableKeys,
      TypeNames types) {
    keys = new PrimaryKeys(tableKeys);
    this.types = types;
    sqlNames = new SqlNames(tables);
    declared.forEach(relation -> known.put(relation.node(), relation));
  }

  Views compile(List<ProgramFile> files) {
    List<SqlStatement> statements =
        files.stream()
            .sorted(Comparator.comparing(ProgramFile::path))
            .flatMap(file -> SqlFileReader.read(file, problems).stream())
            .toList();
    for (SqlStatement statement : statements) {
      if (statement instanceof ViewDefinition view) {
        define(view);
      }
      sqlNames.add(statement, problems);
    }
    statements.forEach(statement -> keys.add(statement, sqlNames, problems));
    for (String name : definitions.keySet()) {
      if (!known.containsKey(name) && !failed.contains(name)) {
        waiting.add(name);
      }
      while (!waiting.isEmpty()) {
        compileLast();
      }
    }
    for (SqlStatement statement : statements) {
      if (statement instanceof SqlStatement.CommentOn comment) {
        try {
          Comments.check(comment, this);
        } catch (ConsortException failure) {
          problems.addAll(failure.problems());
        }
      }
    }
    List<DeclaredIndex> indexes = CreatedIndexes.in(statements, this, problems);
    problems.sort(Comparator.comparing(Problem::place));
    return new Views(
        relations, nodes, problems, List.copyOf(inputs.values()), List.copyOf(changes), indexes);
  }

  private void define(ViewDefinition view) {
    String node = Relation.nodeOf(view.name());
    Relation declared =
        known.containsKey(node) ? known.get(node) : known.get(nodeOf(view.target().toString()));
    ViewDefinition earlier = definitions.get(node);
    Place first = declared != null ? declared.place() : earlier != null ? earlier.place() : null;
    if (first == null) {
      definitions.put(node, view);
    } else {
      problems.add(
          Problem.of(Category.NAME, "`" + view.name() + "` is defined twice")
              .at(view.place())
              .withNote("it is also defined here", first));
    }
  }

  private void compileLast() {
    String node = waiting.get(waiting.size() - 1);
    ViewDefinition definition = Objects.requireNonNull(definitions.get(node));
    try {
      Lowered view = Lowered.view(definition, this);
      known.put(node, view.relation());
      relations.add(view.relation());
      nodes.addAll(view.nodes());
    } catch (Postponed postponed) {
      return;
    } catch (ConsortException failure) {
      problems.addAll(failure.problems());
      failed.add(node);
      relations.add(
          new Relation(
              definition.name(), Relation.Kind.VIEW, List.of(), List.of(), definition.place()));
    }
    waiting.remove(node);
  }

  @Override
  public Optional<Relation> find(String name, Place reader) {
    String node = nodeOf(name);
    Relation relation = known.get(node);
    if (relation != null && !definitions.containsKey(node)) {
      inputs.put(node, relation);
    }
    if (relation != null || !definitions.containsKey(node)) {
      return Optional.ofNullable(relation);
    }
    if (failed.contains(node)) {
      throw new ConsortException(List.of());
    }
    if (waiting.contains(node)) {
      String cycle = String.join(" reads ", waiting.subList(waiting.indexOf(node), waiting.size()));
      throw Problem.of(
              Category.CYCLE, "a view cannot depend on itself: " + cycle + " reads " + node)
          .at(reader)
          .withHelp("write recursion with WITH RECURSIVE, or as rules in a .dl file")
          .exception();
    }
    waiting.add(node);
    throw new Postponed();
  }

  private String nodeOf(String name) {
    String own = Relation.nodeOf(name);
    return known.containsKey(own) ? own : sqlNames.node(name).orElse(own);
  }

  @Override
  public List<FunctionDefinition> functions(String name) {
    return sqlNames.functions(name);
  }

  @Override
  public Collection<String> names() {
    return Stream.concat(known.keySet().stream(), definitions.keySet().stream()).toList();
  }

  @Override
  public List<String> primaryKey(Relation relation) {
    return keys.of(relation);
  }

  @Override
  public TypeNames types() {
    return types;
  }

  @Override
  public void noteChange(MeaningChange change, Place place) {
    changes.add(change.in(waiting.get(waiting.size() - 1), place));
  }
}
