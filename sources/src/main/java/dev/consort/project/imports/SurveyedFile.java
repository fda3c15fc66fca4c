package dev.consort.project.imports;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.FileLayout;
import dev.consort.formats.FormatException;
import dev.consort.project.folder.InputErrors;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.UndeclaredFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a source of one file would declare, for an import that has names of its own for its columns.
 *
 * @param columns under the file's own headings
 * @param from the source's {@code from} and {@code with}
 */
public record SurveyedFile(List<Column> columns, String from, List<String> notes) {
  /** Reads every row. A fault in the file is a {@link ConsortException}. */
  public static SurveyedFile of(Path project, String location, Map<String, String> options) {
    var feed =
        new SourceFeed.External(
            SourceFeed.Kind.FILES, location, List.of(), List.of(), Place.NOWHERE);
    List<SourceFile> files = FileSources.list(project, feed);
    try {
      List<FileLayout> layouts = UndeclaredFile.layouts(files.get(0).input(), options);
      if (layouts.size() != 1) {
        throw Problem.of(
                Problem.Category.INPUT,
                location
                    + " has "
                    + layouts.size()
                    + " sheets; choose one with `--with sheet=NAME`")
            .exception();
      }
      FileLayout layout = layouts.get(0);
      SourceDraft draft = new SourceSurvey(location, files, layout, options).draft();
      List<Column> columns = new ArrayList<>();
      for (SourceDraft.Entry entry : draft.columns()) {
        String name = entry.column().name();
        String heading =
            layout.headings().stream()
                .filter(each -> Identifiers.of(each, "value").equals(name))
                .findFirst()
                .orElse(name);
        columns.add(new Column(entry.at().isEmpty() ? heading : entry.at(), entry.column().type()));
      }
      return new SurveyedFile(columns, draft.from(), draft.allNotes());
    } catch (FormatException fault) {
      throw InputErrors.of(fault);
    } finally {
      files.forEach(SourceFile::release);
    }
  }
}
