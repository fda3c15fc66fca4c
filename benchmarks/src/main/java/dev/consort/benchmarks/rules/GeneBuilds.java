package dev.consort.benchmarks.rules;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gene example from nothing, and at ten times its size. */
public final class GeneBuilds {
  public static final Path DATA = Checkout.ROOT.resolve("examples/genes/data");
  public static final long ANNOTATED = 1_864_845;

  private static final String SOUFFLE =
      """
      .decl edge(child: symbol, parent: symbol, relation: symbol)
      .input edge(filename = "edge.tsv", headers = true)
      .decl annotation(gene: number, term: symbol, evidence: symbol)
      .input annotation(filename = "annotation.tsv.gz", headers = true)
      .decl parent(term: symbol, above: symbol)
      .decl ancestor(term: symbol, above: symbol)
      .decl annotated(gene: number, term: symbol)
      .output ancestor, annotated
      .printsize annotated
      parent(T, P) :- edge(T, P, "is_a").
      parent(T, P) :- edge(T, P, "part_of").
      ancestor(T, P) :- parent(T, P).
      ancestor(T, A) :- ancestor(T, P), parent(P, A).
      annotated(G, T) :- annotation(G, T, _).
      annotated(G, A) :- annotation(G, T, _), ancestor(T, A).
      """;

  private GeneBuilds() {}

  static RatioTable first(int runs, @Nullable Path souffle) throws Exception {
    try (Scratch scratch = Scratch.ofExample("genes")) {
      Path project = scratch.path();
      Path plain = project.resolve("plain.duckdb");
      double[] warm =
          Timing.mediansInTurn(
              3,
              runs,
              () -> {
                forget(project);
                try (Project genes = Project.open(project)) {
                  require(genes.sync().relation("annotated").rows(), ANNOTATED);
                }
              },
              () -> {
                Files.deleteIfExists(plain);
                try (Connection connection = PlainSql.open(plain)) {
                  PlainSql.run(connection, handWritten());
                  require(PlainSql.count(connection, "annotated"), ANNOTATED);
                }
              });
      double[] fresh =
          Timing.mediansInTurn(
              1,
              runs,
              () -> {
                forget(project);
                Checkout.consort(project, "sync");
              },
              () -> {
                Files.deleteIfExists(plain);
                PlainSql.runInNewProcess(plain, handWritten());
              });
      RatioTable table =
          new RatioTable("First build of the gene example")
              .add("warm", warm[0], "hand-written SQL", warm[1])
              .add("fresh process", fresh[0], "hand-written SQL", fresh[1]);
      return souffle == null
          ? table
          : table.add(
              "fresh process", fresh[0], "Soufflé's interpreter", souffle(souffle, project, runs));
    }
  }

  /** Both sizes in one heap, and with less memory for DuckDB than the larger one's groups take. */
  static RatioTable tenfold() throws Exception {
    // The launcher may have to build first.
    Checkout.consort(Checkout.ROOT, "--version");
    double once = inLittleMemory(1);
    return new RatioTable("First build in a 256 MB heap, with DuckDB limited to 400 MB")
        .add("ten times the data", inLittleMemory(10), "the gene example", once);
  }

  private static double inLittleMemory(int copies) throws Exception {
    try (Scratch scratch = Scratch.ofExample("genes")) {
      Path data = scratch.path().resolve("data");
      String range = ", range(" + copies + ") copies(copy)) TO ";
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
        PlainSql.run(
            connection,
            List.of(
                "COPY (SELECT copy || child AS child, copy || parent AS parent, relation FROM "
                    + edges()
                    + range
                    + PlainSql.literal(data.resolve("edge.tsv"))
                    + " (DELIMITER '\t')",
                "COPY (SELECT gene_id, copy || go_id AS go_id, evidence FROM "
                    + annotations()
                    + range
                    + PlainSql.literal(data.resolve("annotation.tsv.gz"))
                    + " (DELIMITER '\t')"));
      }
      ProcessBuilder sync =
          new ProcessBuilder(
              Checkout.ROOT.resolve("consort").toString(),
              "-C",
              scratch.path().toString(),
              "--db",
              "embedded?memory_limit=400MB",
              "sync");
      sync.environment().put("CONSORT_JAVA_OPTS", "-Xmx256m");
      double millis = Timing.millis(() -> Checkout.run(sync));
      try (Project genes = Project.open(scratch.path());
          Snapshot built = genes.snapshot()) {
        require(built.count("annotated"), copies * ANNOTATED);
      }
      return millis;
    }
  }

  private static List<String> handWritten() {
    return List.of(
        "BEGIN",
        "CREATE TABLE edge AS FROM " + edges(),
        "CREATE TABLE annotation AS FROM " + annotations(),
        "CREATE TABLE parent AS SELECT DISTINCT child AS term, parent AS above FROM edge WHERE relation IN ('is_a', 'part_of')",
        "CREATE TABLE ancestor AS WITH RECURSIVE up AS (FROM parent UNION SELECT up.term, parent.above FROM up JOIN parent ON up.above = parent.term) FROM up",
        "CREATE TABLE annotated AS SELECT gene_id, go_id FROM annotation UNION SELECT gene_id, above FROM annotation JOIN ancestor ON go_id = term",
        "COMMIT");
  }

  private static String edges() {
    return tsv("edge.tsv", "child: 'VARCHAR', parent: 'VARCHAR', relation: 'VARCHAR'");
  }

  private static String annotations() {
    return tsv("annotation.tsv.gz", "gene_id: 'BIGINT', go_id: 'VARCHAR', evidence: 'VARCHAR'");
  }

  private static String tsv(String file, String columns) {
    return "read_csv(%s, delim = '\t', header = true, auto_detect = false, columns = {%s})"
        .formatted(PlainSql.literal(DATA.resolve(file)), columns);
  }

  public static double souffle(Path program, Path scratch, int runs) throws Exception {
    Path rules = Files.writeString(scratch.resolve("genes.souffle"), SOUFFLE);
    ProcessBuilder command =
        new ProcessBuilder(
            program.toString(),
            "--no-preprocessor",
            "--jobs=auto",
            "-F",
            DATA.toString(),
            "-D",
            scratch.toString(),
            rules.toString());
    return Timing.medianMillis(
        runs,
        () -> {},
        () -> require(Long.parseLong(Checkout.run(command).replaceAll("\\D", "")), ANNOTATED));
  }

  private static void forget(Path project) throws IOException {
    Files.deleteIfExists(project.resolve(".consort/consort.duckdb"));
  }

  public static void require(long found, long expected) {
    if (found != expected) {
      throw new IllegalStateException("expected " + expected + ", but found " + found);
    }
  }
}
