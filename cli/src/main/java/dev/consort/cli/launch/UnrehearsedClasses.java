package dev.consort.cli.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/**
 * Lists for the class-data archive the code that runs only against a PostgreSQL server, which a
 * {@link Rehearsal} cannot count on.
 */
final class UnrehearsedClasses {
  private static final Pattern WANTED =
      Pattern.compile(
          "((dev/consort/(engine/(postgres|tables|replication|scalars|groups)|project/(sync|history|sources))"
              + "|org/postgresql/(core|jdbc|util|replication|copy))/[^-]*)[.]class");

  private UnrehearsedClasses() {}

  /** Their names, in the jars of an {@link Installation}. */
  static List<String> in(Path lib) throws IOException {
    List<String> names = new ArrayList<>();
    for (String name : List.of(Installation.OWN_JAR, Installation.LIBRARIES_JAR)) {
      try (var jar = new ZipFile(lib.resolve(name).toFile())) {
        jar.stream()
            .map(entry -> WANTED.matcher(entry.getName()))
            .filter(Matcher::matches)
            .forEach(wanted -> names.add(wanted.group(1)));
      }
    }
    return names;
  }
}
