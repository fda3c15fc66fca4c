package dev.consort.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the direction of the modules, and keeps each library inside those that own it. */
class ArchitectureTest {
  private static final String ROOT = "dev.consort.";

  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("algebra", List.of()),
          Map.entry("rules", List.of("algebra")),
          Map.entry("sql", List.of("algebra")),
          Map.entry("planner", List.of("algebra")),
          Map.entry("engine", List.of("algebra")),
          Map.entry("formats", List.of()),
          Map.entry("broker", List.of("formats")),
          Map.entry("join", List.of("formats")),
          Map.entry(
              "project",
              List.of("algebra", "rules", "sql", "planner", "engine", "formats", "broker")),
          Map.entry("server", List.of("algebra", "planner", "formats", "broker", "project")),
          Map.entry(
              "cli",
              List.of(
                  "algebra", "planner", "engine", "formats", "broker", "join", "project",
                  "server")));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .withImportOption(location -> !location.contains("dev/consort/testing/"))
          .importPackages("dev.consort");

  @Test
  void modulesUseOnlyThoseBelowThem() {
    assertThat(CLASSES.stream().map(ArchitectureTest::module).distinct())
        .contains("algebra", "project", "cli")
        .isSubsetOf(MAY_USE.keySet());
    assertThat(
            CLASSES.stream()
                .flatMap(origin -> origin.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !mayUse(module(use.getOriginClass()), module(use.getTargetClass()))))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.calcite, sql",
    "org.antlr, rules",
    "java.sql, engine project.sources project.exchange sql server.routing",
    "org.sqlite, server.routing",
    "org.duckdb, engine project.sources",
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

  private static boolean mayUse(String user, String used) {
    return user.equals(used) || MAY_USE.get(user).contains(used);
  }

  private static String module(JavaClass type) {
    return type.getPackageName().substring(ROOT.length()).split("\\.", -1)[0];
  }
}
