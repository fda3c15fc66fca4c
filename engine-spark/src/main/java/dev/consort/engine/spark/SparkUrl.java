package dev.consort.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.spark.cluster.Cluster;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The {@code database} setting. No message repeats an option's value, which may be a secret.
 *
 * @param catalog the properties of the Iceberg catalog
 * @param heldRows the most rows of one table that the driver may hold
 * @param keep how long a superseded version stays readable
 */
record SparkUrl(
    Cluster.Target target,
    String warehouse,
    Map<String, String> catalog,
    int heldRows,
    Duration keep) {
  private static final java.util.regex.Pattern FORM =
      java.util.regex.Pattern.compile(
          "(?s)spark://(local|(?:[A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+\\]):[0-9]{1,5})/?(?:\\?(.*))?");
  private static final String CATALOG = "catalog.";

  /** A warehouse that is a relative path lies below {@code project}. */
  static SparkUrl parse(String url, Path project) {
    var parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw invalid("a Spark URL starts with `spark://local` or `spark://HOST:PORT`");
    }
    Map<String, String> options = options(Objects.toString(parts.group(2), ""));
    String warehouse = Objects.toString(options.remove("warehouse"), "");
    if (warehouse.isBlank()) {
      throw invalid("a Spark URL needs a `warehouse`");
    }
    if (!warehouse.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")) {
      warehouse =
          new org.apache.hadoop.fs.Path(
                  project.resolve(warehouse).toAbsolutePath().normalize().toUri())
              .toString();
    }
    int heldRows = number(options, "held_rows", 1000, 100_000);
    int minutes = number(options, "keep_minutes", 60, 10_000_000);
    Map<String, String> spark = new TreeMap<>();
    Map<String, String> catalog = new TreeMap<>(Map.of("warehouse", warehouse));
    options.forEach(
        (name, value) -> {
          if (name.startsWith(CATALOG)) {
            catalog.put(name.substring(CATALOG.length()), value);
          } else if (name.startsWith("spark.")) {
            spark.put(name, value);
          } else {
            throw invalid("unknown option `" + name + "` in the Spark URL");
          }
        });
    if (!catalog.containsKey("catalog-impl")) {
      catalog.putIfAbsent("type", "hadoop");
    }
    return new SparkUrl(
        new Cluster.Target(parts.group(1), spark),
        warehouse,
        catalog,
        heldRows,
        Duration.ofMinutes(minutes));
  }

  private static Map<String, String> options(String query) {
    Map<String, String> options = new TreeMap<>();
    for (String option : query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] sides = option.split("=", 2);
      if (sides.length < 2) {
        throw invalid("an option of the Spark URL has no `=`; write `&` in a value as `%26`");
      }
      try {
        if (options.put(sides[0], URLDecoder.decode(sides[1].replace("+", "%2B"), UTF_8)) != null) {
          throw invalid("the Spark URL sets `" + sides[0] + "` twice");
        }
      } catch (IllegalArgumentException badEscape) {
        throw invalid("in the Spark URL's `" + sides[0] + "`, write `%` as `%25`");
      }
    }
    return options;
  }

  private static int number(Map<String, String> options, String name, int usual, int most) {
    String text = Objects.toString(options.remove(name), "" + usual);
    if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > most) {
      throw invalid("`" + name + "` must be a whole number from 0 to " + most);
    }
    return Integer.parseInt(text);
  }

  private static ConsortException invalid(String message) {
    return Problem.of(Problem.Category.SETTINGS, message)
        .withHelp(
            "write `spark://HOST:PORT?warehouse=URI`; other options are `held_rows`, `keep_minutes`, `catalog.…` and `spark.…`")
        .exception();
  }

  @Override
  public String toString() {
    return "spark://" + target.master();
  }
}
