package dev.consort.sql;

import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.sql.binding.Inlining;
import dev.consort.sql.syntax.EnumDefinition;
import dev.consort.sql.syntax.FunctionDefinition;
import dev.consort.sql.syntax.SqlFileReader;
import dev.consort.sql.syntax.SqlStatement;
import dev.consort.sql.syntax.TableDefinition;
import dev.consort.sql.syntax.ViewDefinition;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a project's SQL can name besides its relations: functions, and relations under a schema. A
 * schema is never just dropped from a name, since {@code staging.orders} is not {@code orders}.
 */
public final class SqlNames {
  private final Map<String, String> nodes;
  private final Set<String> enums = new HashSet<>();
  private final Map<String, List<FunctionDefinition>> functions = new HashMap<>();

  /** It starts from the result of {@link #ofTables}. */
  SqlNames(Map<String, String> tables) {
    nodes = new HashMap<>(tables);
  }

  /** By {@code schema.table}, the node of the one source that follows that table. */
  public static Map<String, String> ofTables(
      List<Relation> relations, Function<Relation, @Nullable SourceFeed> feeds) {
    Map<String, String> tables = new TreeMap<>();
    for (Relation relation : relations) {
      if (feeds.apply(relation) instanceof SourceFeed.External feed
          && feed.kind() == SourceFeed.Kind.TABLE
          && feed.location().contains(".")) {
        String name = Relation.nodeOf(feed.location().replace("\"", ""));
        tables.merge(name, relation.node(), (one, another) -> "");
      }
    }
    tables.values().removeIf(String::isEmpty);
    return tables;
  }

  /** The enums that some files define. */
  public static Stream<Type> enums(List<ProgramFile> files) {
    // Compiling the files reports their problems.
    List<Problem> ignored = new ArrayList<>();
    return files.stream()
        .filter(file -> file.text().toLowerCase(Locale.ROOT).contains("enum"))
        .flatMap(file -> SqlFileReader.read(file, ignored).stream())
        .flatMap(
            statement ->
                statement instanceof EnumDefinition it ? Stream.of(it.type()) : Stream.empty());
  }

  /** The node that a name stands for, if it is not a relation's own. */
  Optional<String> node(String name) {
    return Optional.ofNullable(nodes.get(Relation.nodeOf(name)));
  }

  List<FunctionDefinition> functions(String name) {
    return functions.getOrDefault(Relation.nodeOf(name).replaceFirst("^public\\.", ""), List.of());
  }

  /** Takes in what a statement defines. */
  void add(SqlStatement statement, List<Problem> problems) {
    Identifier name = statement.target();
    String whole = Relation.nodeOf(name.toString());
    String last = Relation.nodeOf(name.last());
    if ((statement instanceof ViewDefinition || statement instanceof TableDefinition)
        && !name.isSimple()) {
      nodes.put(whole, last);
    } else if (statement instanceof EnumDefinition) {
      if (TypeNames.DEFAULT.column("", last).isPresent() || !enums.add(last)) {
        problems.add(
            Problem.of(Category.NAME, "there is already a type `" + last + "`").at(name.place()));
      }
    } else if (statement instanceof FunctionDefinition function) {
      clash(function, last).ifPresent(problem -> problems.add(problem.at(name.place())));
      for (String key : new TreeSet<>(List.of(whole, last))) {
        functions.computeIfAbsent(key, unused -> new ArrayList<>()).add(function);
      }
    }
  }

  private Optional<Problem> clash(FunctionDefinition function, String name) {
    if (Inlining.isBuiltIn(name)) {
      return Optional.of(Problem.of(Category.NAME, "`" + name + "` is a built-in function"));
    }
    return functions(name).stream()
        .filter(
            other ->
                IntStream.rangeClosed(0, function.parameters().size())
                    .anyMatch(count -> function.takes(count) && other.takes(count)))
        .findFirst()
        .map(
            other ->
                Problem.of(Category.NAME, "`" + name + "` is defined twice")
                    .withNote("it is also defined here", other.target().place())
                    .withHelp("functions of one name must differ in their numbers of arguments"));
  }
}
