package dev.consort.project.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The columns that Spark, Hive and pyarrow keep in folders' names, as in {@code region=north/}. */
final class PartitionFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private PartitionFolders() {}

  static Map<String, Optional<String>> columns(String file) {
    Map<String, Optional<String>> columns = new LinkedHashMap<>();
    for (String folder : file.substring(0, file.lastIndexOf('/') + 1).split("/", -1)) {
      int equals = folder.indexOf('=');
      if (equals > 0) {
        String value = folder.substring(equals + 1);
        columns.put(
            unescaped(folder.substring(0, equals)),
            value.equals(NULL) ? Optional.empty() : Optional.of(unescaped(value)));
      }
    }
    return columns;
  }

  private static String unescaped(String name) {
    return URLDecoder.decode(
        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
