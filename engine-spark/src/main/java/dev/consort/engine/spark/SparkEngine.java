package dev.consort.engine.spark;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.engine.spark.cluster.Cluster;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.IcebergTables;
import dev.consort.engine.spark.warehouse.LocalFiles;
import dev.consort.engine.spark.warehouse.Run;
import dev.consort.engine.spark.warehouse.Versions;
import dev.consort.engine.spark.warehouse.Warehouse;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/** Opens the warehouse at once, but joins the cluster only for the first job. */
final class SparkEngine implements Engine {
  /** Planning and scheduling a job takes as long as computing some hundred thousand rows. */
  private static final Traits TRAITS = new Traits(Set.of(), 250, 40, 900);

  private static final String HADOOP = "spark.hadoop.";

  private final SparkUrl url;
  private final Catalog catalog;
  private final Versions versions;
  private @Nullable Cluster cluster;

  SparkEngine(Engines.Address address) {
    url = SparkUrl.parse(address.database(), address.folder().resolve(".."));
    String schema = address.schema().toLowerCase(Locale.ROOT);
    if (!schema.matches("[a-z0-9][a-z0-9_-]{0,99}")) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              "on Spark, a `schema` is up to 100 ASCII letters, digits, `_` and `-`")
          .exception();
    }
    Configuration hadoop = Guard.call(this::hadoop);
    Warehouse warehouse = Guard.call(() -> new Warehouse(hadoop, url.warehouse(), schema));
    String name = url.catalog().getOrDefault("name", "consort");
    catalog = Guard.call(() -> CatalogUtil.buildIcebergCatalog(name, url.catalog(), hadoop));
    versions = new Versions(warehouse, new IcebergTables(catalog, schema), address.project());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Transaction write() {
    return Guard.call(
        () -> {
          var run = new Run(versions);
          return new SparkTransaction(this, run.before(), run);
        });
  }

  @Override
  public Transaction read() {
    return Guard.call(() -> new SparkTransaction(this, versions.current(), null));
  }

  /** Its files never change, and those of earlier versions must outlast their readers. */
  @Override
  public void scrub() {
    throw Problem.of(
            Problem.Category.UNSUPPORTED,
            "on Spark, the files of earlier versions are removed only by a write after the time in `keep_minutes`")
        .exception();
  }

  SparkUrl url() {
    return url;
  }

  Versions versions() {
    return versions;
  }

  synchronized Cluster cluster() {
    if (cluster == null || cluster.isStopped()) {
      cluster = Guard.call(() -> Cluster.acquire(url.target()));
    }
    return cluster;
  }

  @Override
  public synchronized void close() {
    Cluster used = cluster;
    cluster = null;
    Guard.run(
        () -> {
          if (used != null) {
            Cluster.release(used);
          }
          if (catalog instanceof java.io.Closeable connected) {
            connected.close();
          }
        });
  }

  private Configuration hadoop() {
    var hadoop = new Configuration();
    LocalFiles.SETTINGS.forEach(hadoop::set);
    url.target()
        .options()
        .forEach(
            (name, value) -> {
              if (name.startsWith(HADOOP)) {
                hadoop.set(name.substring(HADOOP.length()), value);
              }
            });
    return hadoop;
  }
}
