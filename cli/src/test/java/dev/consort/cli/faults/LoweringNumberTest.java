package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Node;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Checkout;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.catalog.CacheJson;
import dev.consort.project.catalog.LoweringNumber;
import dev.consort.project.folder.Settings;
import dev.consort.testing.Archives;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forces {@link LoweringNumber} up when a fixed program lowers to other nodes, tables or rows, or
 * when a record of the algebra changes.
 *
 * <p>Run it with {@code -Drenew} to raise the number and write {@code lowering.txt} again. Do that
 * too after mending any wrong result that this program does not show.
 */
class LoweringNumberTest {
  private static final Path RESOURCES = Checkout.ROOT.resolve("cli/src/test/resources");
  private static final Path GOLDEN = RESOURCES.resolve("lowering.txt");
  private static final Path NUMBER =
      Checkout.ROOT.resolve("sync/src/main/java/dev/consort/project/catalog/LoweringNumber.java");

  @TempDir Path scratch;

  @Test
  void theNumberStandsForThisLowering() throws IOException, SQLException {
    String fingerprints = String.join("\n", fingerprints()) + "\n";
    int number = LoweringNumber.CURRENT;
    if (System.getProperty("renew") != null) {
      number++;
      Files.writeString(
          NUMBER, Files.readString(NUMBER).replaceFirst("CURRENT = \\d+", "CURRENT = " + number));
      Files.writeString(GOLDEN, "lowering " + number + "\n" + fingerprints);
    }

    assertThat(("lowering " + number + "\n" + fingerprints).lines().toList())
        .as("the lowering has changed; run this test with -Drenew, which raises its number")
        .containsExactlyElementsOf(Files.readAllLines(GOLDEN));
  }

  private List<String> fingerprints() throws IOException, SQLException {
    Archives.unpack(RESOURCES.resolve("released/1/embedded-provenance.zip"), scratch);
    Path folder = scratch.resolve("carol");
    List<String> lines = new ArrayList<>();
    try (Project project = Project.open(folder, Settings.read(folder))) {
      project.sync();
      try (Snapshot snapshot = project.snapshot()) {
        Program program = snapshot.program();
        for (Relation relation : program.relations()) {
          List<String> nodes =
              program.nodes().values().stream()
                  .filter(node -> node.owner().equals(relation.node()))
                  .map(Node::meaning)
                  .map(node -> CacheJson.write((Record) node))
                  .toList();
          lines.add(
              relation.name()
                  + ": nodes "
                  + digest(nodes)
                  + ", rows "
                  + digest(snapshot.rows(relation.name())));
        }
      }
    }
    lines.add("stored tables: " + digest(tables(folder)));
    Map<String, String> records = new TreeMap<>();
    describe(Program.class, records);
    lines.add("records: " + digest(records));
    return lines;
  }

  private static List<String> tables(Path folder) throws SQLException {
    List<String> tables = new ArrayList<>();
    try (var connection =
            DriverManager.getConnection(
                "jdbc:duckdb:" + folder.resolve(".consort/consort.duckdb"));
        var rows =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT string_agg(column_name || ' ' || data_type, ', ' ORDER BY ordinal_position)"
                        + " FROM information_schema.columns WHERE table_schema = 'consort_store'"
                        + " GROUP BY table_name ORDER BY 1")) {
      while (rows.next()) {
        tables.add(rows.getString(1));
      }
    }
    assertThat(tables).hasSizeGreaterThan(50);
    return tables;
  }

  /** The fields and constants of every class that a stored program can hold. */
  private static void describe(Type type, Map<String, String> found) {
    if (type instanceof ParameterizedType generic) {
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> describe(argument, found));
    } else if (type instanceof Class<?> own
        && own.getName().startsWith("dev.consort.")
        && found.putIfAbsent(own.getName(), "") == null) {
      if (own.isRecord()) {
        List<RecordComponent> fields = List.of(own.getRecordComponents());
        found.put(own.getName(), fields.toString());
        fields.forEach(field -> describe(field.getGenericType(), found));
      } else if (own.isEnum()) {
        found.put(
            own.getName(),
            Stream.of(own.getEnumConstants())
                .map(each -> ((Enum<?>) each).name())
                .sorted()
                .toList()
                .toString());
      } else if (own.isSealed()) {
        Stream.of(own.getPermittedSubclasses()).forEach(each -> describe(each, found));
      }
    }
  }

  private static String digest(Object value) {
    return Digests.of(value.toString()).substring(0, 12);
  }
}
