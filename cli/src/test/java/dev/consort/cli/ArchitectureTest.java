package dev.consort.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.consort.algebra.Type;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the direction of the modules, keeps cycles out of them and their packages, and keeps each
 * library inside those that own it.
 */
class ArchitectureTest {
  private static final String ROOT = "dev.consort.";

  /** Each module may use those after its colon, and all that they may use. */
  private static final List<String> MODULES =
      List.of(
          "algebra:",
          "rules: algebra",
          "sql: algebra",
          "planner: algebra",
          "engine: algebra",
          "engine-memory: engine",
          "formats: algebra",
          "broker: formats",
          "join: formats",
          "model: planner formats",
          "sources: engine broker",
          "sync: model rules sql sources",
          "provenance: sync",
          "pool: sync",
          "exchange: sync",
          "project: provenance pool exchange",
          "server: project",
          "wire: project",
          "cli: server wire join");

  /** What the API's modules cannot hide from those above them, which must not use it. */
  private static final Map<String, Set<String>> MAY_NOT_USE =
      Map.of("server", Set.of("rules", "sql", "engine"), "cli", Set.of("rules", "sql"));

  /**
   * The uses that may close a cycle. Four modules have an entry point in the package that all their
   * others use. SQL's queries and groups nest in each other, and a command may be forwarded to the
   * server that another command started.
   */
  private static final Pattern MAY_CLOSE_A_CYCLE =
      Pattern.compile(
          "(algebra|planner|engine|cli) > \\1\\..*|engine.sql > engine.groups|cli.project > cli.serving");

  /** From its indentation to the brace that has the same. */
  private static final Pattern SWITCH_ON_A_KIND =
      Pattern.compile("(?m)^( *).*switch \\(.*kind(?:\\(\\))?\\) \\{(?s:.*?)^\\1}");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .withImportOption(location -> !location.contains("dev/consort/testing/"))
          .importPackages("dev.consort");

  private static final Map<String, String> MODULE_OF = modulesByClass();

  @Test
  void modulesUseOnlyThoseBelowThem() {
    Map<String, Set<String>> mayUse = new HashMap<>();
    for (String line : MODULES) {
      List<String> names = List.of(line.split(":? +|:"));
      Set<String> below = new HashSet<>(names);
      // A module that is named before its own line fails here, so the list can hold no cycle.
      names.stream().skip(1).forEach(name -> below.addAll(mayUse.get(name)));
      mayUse.put(names.get(0), below);
    }
    MAY_NOT_USE.forEach((module, hidden) -> mayUse.get(module).removeAll(hidden));

    assertThat(CLASSES.stream().map(ArchitectureTest::module).distinct())
        .contains("algebra", "model", "project", "cli")
        .isSubsetOf(mayUse.keySet());
    assertThat(
            uses()
                .filter(
                    use ->
                        !mayUse
                            .get(module(use.getOriginClass()))
                            .contains(module(use.getTargetClass()))))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    Graph<String, DefaultEdge> packages = new DefaultDirectedGraph<>(DefaultEdge.class);
    uses()
        .filter(use -> !room(use.getOriginClass()).equals(room(use.getTargetClass())))
        .filter(use -> !MAY_CLOSE_A_CYCLE.matcher(packages(use)).matches())
        .forEach(
            use ->
                Graphs.addEdgeWithVertices(
                    packages, room(use.getOriginClass()), room(use.getTargetClass())));

    assertThat(packages.vertexSet()).contains("sync dev.consort.project.catalog");
    assertThat(new CycleDetector<>(packages).findCycles()).isEmpty();
  }

  @Test
  void noTwoShippedClassesShareAName() throws IOException {
    Map<String, List<Path>> byName =
        shippedSources().stream()
            .collect(Collectors.groupingBy(file -> file.getFileName().toString()));

    assertThat(byName).containsKeys("Project.java", "SparkUrl.java");
    assertThat(byName.values()).filteredOn(files -> files.size() > 1).isEmpty();
  }

  /** A new type must fail to compile there, or be refused, and not pass for some other. */
  @Test
  void noSwitchOnTypesHasASilentDefault() throws IOException {
    List<String> switches = new ArrayList<>();
    for (Path file : shippedSources()) {
      String text = Files.readString(file);
      if (text.contains("switch (")) {
        SWITCH_ON_A_KIND
            .matcher(text)
            .results()
            .map(found -> found.group().replace("\n" + found.group(1) + "  ", "\n"))
            .filter(
                block ->
                    Stream.of(Type.Kind.values())
                        .anyMatch(
                            kind ->
                                block.contains("\ncase " + kind + " ")
                                    || block.contains("\ncase " + kind + ",")))
            .forEach(block -> switches.add(file.getFileName() + block));
      }
    }

    assertThat(switches).anyMatch(block -> block.startsWith("Type.java"));
    assertThat(switches)
        .filteredOn(Pattern.compile("\ndefault ->(?!\\s*throw)").asPredicate())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "org.antlr, rules sql.grammar sql.syntax",
    "java.sql, engine project.adoption project.sources project.exchange server.routing wire.catalogs",
    "org.sqlite, server.routing",
    "org.duckdb, engine project.sources wire.catalogs",
    "org.bouncycastle, server.http",
    "com.ongres, wire.protocol",
    "org.postgresql, engine project.sources",
    "org.tomlj, project.folder",
    "net.sf.saxon, broker.saxon",
    "io.javalin, server",
    "picocli, cli"
  })
  void aLibraryStaysWithItsOwners(String library, String owners) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            Arrays.stream(owners.split(" "))
                .map(owner -> ROOT + owner + "..")
                .toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(CLASSES);
  }

  private static List<Path> shippedSources() throws IOException {
    List<Path> shipped = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Checkout.ROOT)) {
      for (Path module : modules.toList()) {
        Path sources = module.resolve("src/main/java");
        if (Files.exists(sources)
            && !module.endsWith("testing")
            && !module.endsWith("benchmarks")) {
          try (Stream<Path> files = Files.walk(sources)) {
            files
                .filter(
                    file ->
                        file.toString().endsWith(".java") && !file.endsWith("package-info.java"))
                .forEach(shipped::add);
          }
        }
      }
    }
    return shipped;
  }

  private static String packages(Dependency use) {
    return (use.getOriginClass().getPackageName() + " > " + use.getTargetClass().getPackageName())
        .replace(ROOT, "");
  }

  private static Stream<Dependency> uses() {
    return CLASSES.stream()
        .flatMap(origin -> origin.getDirectDependenciesFromSelf().stream())
        .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT));
  }

  /** The API's package lies in two modules: its records in `model`, and the rest in `project`. */
  private static String room(JavaClass type) {
    return module(type) + " " + type.getPackageName();
  }

  /** A generated class has no source, and lies in the module that its package names. */
  private static String module(JavaClass type) {
    return MODULE_OF.getOrDefault(
        type.getBaseComponentType().getName().replaceFirst("\\$.*", ""),
        type.getPackageName().substring(ROOT.length()).split("\\.", -1)[0]);
  }

  private static Map<String, String> modulesByClass() {
    Map<String, String> modules = new HashMap<>();
    for (String line : MODULES) {
      String module = line.substring(0, line.indexOf(':'));
      Path sources = Checkout.ROOT.resolve(module).resolve("src/main/java");
      try (Stream<Path> files = Files.exists(sources) ? Files.walk(sources) : Stream.empty()) {
        files
            .map(file -> sources.relativize(file).toString().replace(File.separatorChar, '.'))
            .filter(name -> name.endsWith(".java"))
            .forEach(name -> modules.put(name.replaceFirst("\\.java$", ""), module));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return modules;
  }
}
