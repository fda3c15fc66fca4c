package dev.consort.benchmarks.postgres;

import dev.consort.benchmarks.Checkout;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The sales as a project's kept sources, and the view as {@code consort.result}. */
final class KeptSales implements Rival, AutoCloseable {
  private final Path folder;
  private final Project project;

  KeptSales(Path folder, String url, Sales.View view, long rows) throws IOException {
    this.folder = folder;
    Files.writeString(folder.resolve(Settings.FILE), "database = \"" + url + "\"\n");
    Files.writeString(
        folder.resolve("sources.dl"),
        """
        source store(id: int, city: text).
        source product(id: int, category: text).
        source sale(id: int, store: int, product: int, amount: decimal(12,2)).
        """);
    project = Project.open(folder, Settings.read(folder));
    project.sync();
    apply("store", Sales.stores(), Change::insert);
    apply("product", Sales.products(), Change::insert);
    apply("sale", LongStream.range(0, rows).mapToObj(Sales::sale), Change::insert);
    Files.writeString(folder.resolve("view.sql"), "CREATE VIEW result AS " + view.query + ";\n");
    project.sync();
  }

  @Override
  public void insert(List<Object[]> sales) {
    apply("sale", sales.stream(), Change::insert);
  }

  @Override
  public void delete(List<Object[]> sales) {
    apply("sale", sales.stream(), Change::delete);
  }

  /** The same project, changed by one run of the command line each time. */
  Rival freshProcess() {
    return new Rival() {
      @Override
      public void insert(List<Object[]> sales) throws Exception {
        run("insert", sales);
      }

      @Override
      public void delete(List<Object[]> sales) throws Exception {
        run("delete", sales);
      }
    };
  }

  @Override
  public void close() {
    project.close();
  }

  private void run(String command, List<Object[]> sales) throws Exception {
    Path file = folder.resolve("sales.csv");
    Files.writeString(file, "id,store,product,amount\n" + Sales.csv(sales.stream()));
    Checkout.consort(folder, command, "sale", file.toString());
  }

  private void apply(
      String source, Stream<Object[]> rows, BiFunction<String, Object[], Change> as) {
    project.apply(rows.map(row -> as.apply(source, row)), WriteOptions.DEFAULT);
  }
}
