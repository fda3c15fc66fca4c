package dev.consort.benchmarks;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.Input;
import dev.consort.project.sources.RowReader;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "reading", description = "Reading the gene example's files as checked rows.")
final class ReadingSuite implements Callable<Integer> {
  private static final Path DATA = Checkout.ROOT.resolve("examples/genes/data");
  private static final String EDGES = "edge.tsv";
  private static final String ANNOTATIONS = "annotation.tsv.gz";

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 9;

  private long rows;
  private long baselineRows;

  @Override
  public Integer call() throws Exception {
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = database.createStatement()) {
      double[] medians =
          Timing.mediansInTurn(
              5,
              runs,
              () ->
                  rows =
                      read(EDGES, text("child"), text("parent"), text("relation"))
                          + read(
                              ANNOTATIONS,
                              new Column("gene_id", Type.INT),
                              text("go_id"),
                              text("evidence")),
              () -> baselineRows = scan(statement, EDGES) + scan(statement, ANNOTATIONS));
      if (rows != baselineRows) {
        throw new IllegalStateException(rows + " rows, but DuckDB read " + baselineRows);
      }
      new RatioTable("Reading files")
          .add(rows + " lines, warm", medians[0], "DuckDB's read_csv", medians[1])
          .print();
    }
    return 0;
  }

  private static Column text(String name) {
    return new Column(name, Type.TEXT);
  }

  private static long read(String file, Column... columns) {
    var source =
        new Relation(file, Relation.Kind.SOURCE, List.of(columns), List.of(), Place.NOWHERE);
    long count = 0;
    try (var reader = RowReader.open(Input.file(DATA.resolve(file), file), source, List.of())) {
      while (reader.next() != null) {
        count++;
      }
    }
    return count;
  }

  private static long scan(Statement statement, String file) throws SQLException {
    String path = DATA.resolve(file).toString().replace("'", "''");
    String query =
        "SELECT count(*), count(COLUMNS(*)) FROM read_csv('%s', delim = '\t', header = true, sample_size = 1)";
    try (ResultSet result = statement.executeQuery(query.formatted(path))) {
      result.next();
      return result.getLong(1);
    }
  }
}
