package dev.consort.project.imports;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.folder.Draft;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.imports.ImportReport.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The project that an import writes into. A written file's first line has a fingerprint of its
 * origin and a checksum of the rest, by which a later import finds it and sees whether it was
 * edited. The program is searched as text, so that one with errors can still be added to.
 */
public final class ImportTarget {
  private static final String MARK =
      "Written by `consort import`, which leaves it alone once it is edited. ";
  private static final Pattern MARKED =
      Pattern.compile("(?s)(?://|--) " + Pattern.quote(MARK) + "(\\w+)-(\\w+)\n(.*)");
  private static final Pattern DECLARED =
      Pattern.compile(
          "(?im)(?:^|\\. |create )\\s*(?:source|relation|table|(?:or replace )?(?:materialized )?view)\\s+\"?([\\p{L}\\p{M}\\p{Nd}_]+)");

  /** A file that an import wrote. */
  public record Earlier(ProgramFile file, boolean isEdited) {}

  private final Path project;
  private final List<ProgramFile> program;
  private final Map<String, Earlier> earlierByOrigin = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final List<ImportReport.Taken> taken = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private final List<Problem> failures = new ArrayList<>();

  public ImportTarget(Path project, Settings settings) {
    this.project = project;
    program = ProgramFolder.read(project, settings);
    for (ProgramFile file : program) {
      names.addAll(namesIn(file));
      Matcher marked = MARKED.matcher(file.text());
      if (marked.matches()) {
        boolean isEdited = !marked.group(2).equals(checksum(marked.group(3)));
        earlierByOrigin.put(marked.group(1), new Earlier(file, isEdited));
      }
    }
  }

  public Path project() {
    return project;
  }

  /** A file that the user wrote, whose code holds a text. */
  Optional<String> ownFileWith(String code) {
    return program.stream()
        .filter(file -> !MARKED.matcher(file.text()).matches())
        .filter(
            file ->
                file.text()
                    .lines()
                    .anyMatch(line -> line.contains(code) && !line.strip().startsWith("//")))
        .map(ProgramFile::path)
        .findFirst();
  }

  /** Says, and reports, whether the user has edited what an earlier import wrote for an origin. */
  boolean skipIfEdited(String identity, String origin) {
    Earlier earlier = earlierByOrigin.get(checksum(identity));
    if (earlier == null || !earlier.isEdited()) {
      return false;
    }
    skip(origin + ": " + earlier.file().path() + " has been edited; delete it to import anew");
    return true;
  }

  void write(ImportedFile relation) throws IOException {
    if (skipIfEdited(relation.identity(), relation.origin())) {
      return;
    }
    Earlier earlier = earlier(relation.identity()).orElse(null);
    String name =
        earlier == null
            ? claim(relation.likelyName(), relation.pathFormat())
            : namesIn(earlier.file()).get(0);
    String path = earlier == null ? relation.pathFormat().formatted(name) : earlier.file().path();
    taken.add(
        new ImportReport.Taken(
            name, path, save(relation.identity(), path, relation.text().apply(name)), relation));
  }

  /** What an earlier import wrote for an origin, as it is now. */
  public Optional<Earlier> earlier(String identity) {
    return Optional.ofNullable(earlierByOrigin.get(checksum(identity)));
  }

  /** Takes a name for a new relation, whose file's path has {@code %s} for it. */
  public String claim(String likelyName, String pathFormat) {
    return Identifiers.numbered(
        likelyName,
        name ->
            names.add(name)
                && Files.notExists(
                    project.resolve(pathFormat.formatted(name)), LinkOption.NOFOLLOW_LINKS));
  }

  /** Whether the program, or this import, has a relation of this name. */
  public boolean hasName(String name) {
    return names.contains(name);
  }

  /** Writes a file under its mark. The caller has seen to it that no edited file has that path. */
  public Outcome save(String identity, String path, String definition) throws IOException {
    String origin = checksum(identity);
    Earlier earlier = earlierByOrigin.get(origin);
    String comment = path.endsWith(".sql") ? "-- " : "// ";
    var file =
        new ProgramFile(
            path, comment + MARK + origin + "-" + checksum(definition) + "\n" + definition);
    Outcome outcome = Outcome.UNCHANGED;
    if (earlier == null || !earlier.file().text().equals(file.text())) {
      Files.createDirectories(project.resolve(path).resolveSibling(""));
      Draft.replace(project.resolve(path), file.text());
      outcome = earlier == null ? Outcome.CREATED : Outcome.UPDATED;
    }
    earlierByOrigin.put(origin, new Earlier(file, false));
    return outcome;
  }

  public void skip(String reason) {
    skipped.add(reason);
  }

  public void fail(List<Problem> problems) {
    failures.addAll(problems);
  }

  public ImportReport report() {
    return new ImportReport(List.copyOf(taken), List.copyOf(skipped), List.copyOf(failures));
  }

  private static List<String> namesIn(ProgramFile file) {
    return DECLARED
        .matcher(file.text().replaceAll("(?m)^\\s*(//|--).*", ""))
        .results()
        .map(found -> found.group(1).toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String checksum(String text) {
    return Digests.of(text).substring(0, 8);
  }
}
