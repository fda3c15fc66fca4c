package dev.consort.project.imports;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Download;
import dev.consort.formats.FileLayout;
import dev.consort.formats.FormatException;
import dev.consort.project.folder.InputErrors;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.UndeclaredFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Declares sources for files, globs, folders and URLs. One that fails does not stop the rest. */
public final class FileImport {
  private final ImportTarget target;
  private final Map<String, String> options;
  private final Consumer<String> progress;

  /** The options are those of a source, and hold for every file. */
  public FileImport(ImportTarget target, Map<String, String> options, Consumer<String> progress) {
    var unused = UndeclaredFile.options(options);
    this.target = target;
    this.options = options;
    this.progress = progress;
  }

  public void add(String argument) throws IOException {
    if (Download.isUrl(argument)) {
      declare(argument, stem(Download.withoutSecrets(argument)));
      return;
    }
    if (argument.contains("://")) {
      String scheme = argument.substring(0, argument.indexOf("://"));
      fail(
          Problem.Category.UNSUPPORTED,
          "a " + scheme + " URL cannot be imported",
          "name files, folders, http(s) URLs or a postgresql:// URL");
      return;
    }
    String location = DataLocations.fromProject(target.project(), argument);
    if (!DataLocations.isFolder(target.project(), location)) {
      declare(location, stem(location));
      return;
    }
    var found =
        DataLocations.below(
            target.project(), location.isEmpty() ? "" : location + "/", Integer.MAX_VALUE);
    if (found.locations().isEmpty()) {
      fail(
          Problem.Category.INPUT,
          "no file below \"" + argument + "\" has the extension of a format",
          "name the files themselves");
    }
    Map<String, Long> stems =
        found.locations().stream().collect(groupingBy(this::stem, counting()));
    for (String inside : found.locations()) {
      // Files of one name, such as v1/term.tsv and v2/term.tsv, are told apart by their folders.
      String stem = stem(inside);
      String folder = inside.replaceFirst("(?:.*/)?([^/]*)/[^/]*$|.*", "$1");
      declare(
          inside,
          stems.getOrDefault(stem, 0L) > 1 && !inside.contains("*") ? folder + " " + stem : stem);
    }
    List<String> others = found.others();
    if (!others.isEmpty()) {
      target.skip(
          String.join(", ", others.subList(0, Math.min(others.size(), 5)))
              + (others.size() > 5 ? " and " + (others.size() - 5) + " more" : "")
              + ": the extension names no format; to import such a file, name it");
    }
  }

  private void declare(String location, String name) throws IOException {
    String shown = Download.isUrl(location) ? Download.withoutSecrets(location) : location;
    Optional<String> own = target.ownFileWith("from " + ExpressionText.literal(location));
    if (own.isPresent()) {
      target.skip(shown + ": " + own.get() + " already reads it");
      return;
    }
    progress.accept("reading " + shown);
    List<SourceFile> files = List.of();
    try {
      files =
          FileSources.list(
              target.project(),
              new SourceFeed.External(
                  SourceFeed.Kind.FILES, location, List.of(), List.of(), Place.NOWHERE));
      for (FileLayout layout : UndeclaredFile.layouts(files.get(0).input(), options)) {
        declare(location, shown, name, files, layout);
      }
    } catch (FormatException fault) {
      target.fail(InputErrors.of(fault).problems());
    } catch (ConsortException fault) {
      target.fail(fault.problems());
    } finally {
      files.forEach(SourceFile::release);
    }
  }

  private void declare(
      String location, String shown, String name, List<SourceFile> files, FileLayout layout)
      throws IOException {
    String origin = layout.sheet().isEmpty() ? shown : shown + ", sheet " + layout.sheet();
    String identity =
        location
            + "\n"
            + layout.sheet()
            + "\n"
            + options.getOrDefault("rows", "")
            + options.getOrDefault("sheet", "");
    if (target.skipIfEdited(identity, origin)) {
      return;
    }
    try {
      SourceDraft source = new SourceSurvey(location, files, layout, options).draft();
      target.write(
          new ImportedFile(
              identity,
              origin,
              Identifiers.of(name + " " + layout.sheet(), "data"),
              "sources/%s.dl",
              source::text,
              source.columns().size(),
              source.rows(),
              source.allNotes()));
    } catch (FormatException fault) {
      target.fail(InputErrors.of(fault).problems());
    } catch (ConsortException fault) {
      target.fail(fault.problems());
    }
  }

  private String stem(String location) {
    return DataLocations.stem(target.project(), location);
  }

  private void fail(Problem.Category category, String message, String help) {
    target.fail(List.of(Problem.of(category, message).withHelp(help)));
  }
}
