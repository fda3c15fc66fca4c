package dev.consort.project.sources;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Download;
import dev.consort.formats.FormatException;
import dev.consort.project.folder.FileTree;
import dev.consort.project.folder.Glob;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks, lists and reads the sources that come {@code from} files. */
public final class FileSources {
  private FileSources() {}

  /** What is wrong with a source's declaration. No file is touched. */
  public static List<Problem> check(Relation source, SourceFeed.External feed) {
    List<Problem> problems = new ArrayList<>(SourceOptions.check(feed.options()));
    if (problems.isEmpty()) {
      problems.addAll(XmlSources.check(source, feed));
    }
    String location = feed.location();
    if (Download.isUrl(location)) {
      try {
        var unused = new Download(location);
      } catch (FormatException invalid) {
        problems.add(problem(feed, invalid.problem()));
      }
    } else if (location.contains("://")) {
      problems.add(
          Problem.of(Category.UNSUPPORTED, "a source can be read from only http and https URLs")
              .at(feed.place())
              .withHelp("download the file into the project"));
    } else if (location.isBlank()) {
      problems.add(problem(feed, "source `" + source.name() + "` names no file"));
    }
    return problems;
  }

  /** The source's files, in order of name. There is at least one, or else an error. */
  public static List<SourceFile> list(Path project, SourceFeed.External feed) {
    String location = feed.location();
    if (Download.isUrl(location)) {
      return List.of(new RemoteFile(UrlSecrets.reveal(project, feed)));
    }
    Instant now = Instant.now();
    if (Glob.firstWildcard(location) >= 0 && !isFile(project, location)) {
      return expand(project, feed).stream()
          .<SourceFile>map(name -> new LocalFile(name, project.resolve(name), now))
          .toList();
    }
    if (!isFile(project, location)) {
      throw MissingFile.problem(project, location).at(feed.place()).exception();
    }
    return List.of(new LocalFile(location, project.resolve(location), now));
  }

  /** A file that another process has listed. */
  public static SourceFile at(String name, Path path) {
    return new LocalFile(name, path, Instant.now());
  }

  /** Hands over each row of a file, in an array that the next may use again. */
  public static void read(
      SourceFile file,
      Relation source,
      SourceFeed.External feed,
      Consumer<@Nullable Object[]> rows) {
    open(
        file,
        source,
        feed,
        reader -> {
          for (@Nullable Object[] row = reader.next(); row != null; row = reader.next()) {
            rows.accept(row);
          }
        });
  }

  /** The same, with the parsing on another thread, for a caller who does much with each row. */
  public static void readAhead(
      SourceFile file,
      Relation source,
      SourceFeed.External feed,
      Consumer<@Nullable Object[]> rows) {
    open(file, source, feed, reader -> ReadAhead.forEach(reader, rows));
  }

  private static void open(
      SourceFile file, Relation source, SourceFeed.External feed, Consumer<RowReader> use) {
    SourceOptions options = SourceOptions.of(feed.options());
    file.whileUnchanged(
        () -> {
          try (RowReader reader = new RowReader(file.input(), source, feed.selectors(), options)) {
            use.accept(reader);
          }
        });
  }

  /** Runs a reader of a file that is no source's, and fails if the file changes meanwhile. */
  public static void whileUnchanged(Path path, String name, Runnable reader) {
    new LocalFile(name, path, Instant.now()).whileUnchanged(reader);
  }

  private static List<String> expand(Path project, SourceFeed.External feed) {
    String location = feed.location();
    Glob.fault(location)
        .ifPresent(
            fault -> {
              throw problem(feed, fault).exception();
            });
    String prefix =
        location.substring(0, location.lastIndexOf('/', Glob.firstWildcard(location)) + 1);
    String pattern = location.substring(prefix.length());
    var glob = new Glob(pattern);
    int depth = pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
    Path root = project.resolve(prefix);
    List<String> names =
        Files.isDirectory(root) ? FileTree.list(root, depth, path -> false) : List.of();
    List<String> matches = names.stream().filter(glob::matches).map(prefix::concat).toList();
    for (String name : names) {
      if (!glob.matches(name)
          && !Files.exists(root.resolve(name))
          && Glob.mayEnter(pattern, name)) {
        throw problem(
                feed,
                "the link \""
                    + prefix
                    + name
                    + "\" leads nowhere, and may have held files of this source")
            .withHelp("bring back what it links to, or remove the link")
            .exception();
      }
    }
    if (matches.isEmpty()) {
      throw problem(feed, "no file matches \"" + location + "\"")
          .withHelp(MissingFile.RELATIVE)
          .exception();
    }
    return matches;
  }

  private static boolean isFile(Path project, String location) {
    try {
      return Files.isRegularFile(project.resolve(location));
    } catch (InvalidPathException invalid) {
      return false;
    }
  }

  private static Problem problem(SourceFeed.External feed, String message) {
    return Problem.of(Category.INPUT, message).at(feed.place());
  }
}
