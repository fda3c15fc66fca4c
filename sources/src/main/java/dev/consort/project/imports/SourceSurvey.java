package dev.consort.project.imports;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.formats.Download;
import dev.consort.formats.FileLayout;
import dev.consort.formats.Format;
import dev.consort.formats.FormatException;
import dev.consort.formats.FormatException.Kind;
import dev.consort.formats.Header;
import dev.consort.formats.Printable;
import dev.consort.formats.RecordReader;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sources.SourceFile;
import dev.consort.project.sources.UndeclaredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads every row of a source's files to draft its declaration, and then reads them again by that
 * declaration, so that no draft is written which {@code sync} would refuse.
 */
final class SourceSurvey {
  private static final int MOST_COLUMNS = 1000;

  private final String location;
  private final List<SourceFile> files;
  private final FileLayout first;
  private final Map<String, String> given;
  private final List<FileLayout> layouts = new ArrayList<>();
  private final Map<String, Long> keyCounts;
  private final List<String> notes;

  /** {@code first} is the layout of the first file. The others are held to its options. */
  SourceSurvey(
      String location, List<SourceFile> files, FileLayout first, Map<String, String> given) {
    this.location = location;
    this.files = files;
    this.first = first;
    this.given = given;
    notes = new ArrayList<>(first.omissions());
    keyCounts = first.headings().stream().collect(groupingBy(Header::key, counting()));
    layouts.add(first);
    for (SourceFile file : files.subList(1, files.size())) {
      layouts.add(UndeclaredFile.layouts(file.input(), merged(first.options(), given)).get(0));
    }
  }

  SourceDraft draft() {
    List<String> headings = headings();
    Map<String, Type> stated = UndeclaredFile.statedTypes(files.get(0).input(), first);
    var types = new TypeSurvey(first.format(), headings.stream().map(stated::get).toList(), given);
    long rows = 0;
    for (int i = 0; i < files.size(); i++) {
      rows += survey(files.get(i), layouts.get(i), headings, types);
    }
    TypeSurvey.Result found = types.result();
    List<SourceDraft.Entry> columns = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < headings.size(); i++) {
      String name = Identifiers.numbered(Identifiers.of(headings.get(i), "value"), names::add);
      ColumnSurvey.Verdict verdict = found.columns().get(i);
      String at = isFoundByName(name, headings.get(i)) ? "" : headings.get(i);
      columns.add(new SourceDraft.Entry(new Column(name, verdict.type()), at, verdict.note()));
    }
    notes.addAll(found.notes());
    if (lacksHeader() && !given.containsKey("header")) {
      notes.add("the first line holds values, so the file is taken to have no header");
    }
    if (Download.isUrl(location) && !Download.withoutSecrets(location).equals(location)) {
      notes.add(
          "the URL's user, password and query are written in this file, so mind where it goes");
    }
    Map<String, String> options = merged(merged(first.options(), found.options()), given);
    return proved(new SourceDraft(location, columns, options, rows, notes));
  }

  /** The first file's headings that are usable, and that every file has. */
  private List<String> headings() {
    Map<String, Long> counts =
        first.headings().stream().collect(groupingBy(String::strip, counting()));
    List<String> headings = new ArrayList<>();
    for (int i = 0; i < first.headings().size(); i++) {
      String heading = first.headings().get(i);
      if (heading.isBlank()) {
        notes.add("column " + (i + 1) + " is left out, since it has no name");
      } else if (counts.getOrDefault(heading.strip(), 0L) > 1) {
        notes.add(
            "column "
                + (i + 1)
                + " is left out, since another is also named "
                + Printable.excerpt(heading));
      } else {
        headings.add(heading);
      }
    }
    Set<String> unshared = new LinkedHashSet<>();
    for (int i = 1; i < files.size() && first.format() != Format.XML; i++) {
      Map<String, String> own = byIdentity(layouts.get(i));
      List<String> lacking =
          headings.stream().filter(heading -> !own.containsKey(identity(heading))).toList();
      if (lacking.size() * 2 > first.headings().size()) {
        throw new FormatException(
            "this file has other columns than " + files.get(0).name(),
            files.get(i).name(),
            "a glob is one source; name the folder or the files to get a source for each");
      }
      headings.removeAll(lacking);
      unshared.addAll(lacking);
    }
    Set<String> known = byIdentity(first).keySet();
    layouts.forEach(
        layout ->
            layout.headings().stream()
                .filter(heading -> !known.contains(identity(heading)))
                .forEach(unshared::add));
    if (!unshared.isEmpty()) {
      notes.add(
          "what only some files have is left out: "
              + String.join(", ", unshared.stream().limit(12).toList()));
    }
    if (headings.isEmpty() || headings.size() > MOST_COLUMNS) {
      throw new FormatException(
              headings.isEmpty()
                  ? "no columns were found"
                  : "it has more than " + MOST_COLUMNS + " columns",
              files.get(0).name(),
              "in JSON or XML, say where the rows are with the option `rows`")
          .as(Kind.NEEDS_OPTION);
    }
    return headings;
  }

  private long survey(SourceFile file, FileLayout layout, List<String> headings, TypeSurvey types) {
    Map<String, String> own = byIdentity(layout);
    List<String> wanted =
        headings.stream().map(heading -> own.getOrDefault(identity(heading), heading)).toList();
    Map<String, String> options = merged(merged(layout.settlers(), first.options()), given);
    long rows = 0;
    try (RecordReader records = UndeclaredFile.open(file.input(), options, wanted)) {
      for (var cells = records.next(); cells != null; cells = records.next()) {
        types.add(cells, records);
        rows++;
      }
    }
    return rows;
  }

  /** The draft with the fewest options that reads the rows which were surveyed. */
  private SourceDraft proved(SourceDraft plain) {
    try {
      if (rowsRead(plain) == plain.rows()) {
        return plain;
      }
    } catch (ConsortException unsettled) {
      if (first.settlers().isEmpty()) {
        throw unsettled;
      }
    }
    SourceDraft settled = plain.with(merged(first.settlers(), plain.options()));
    if (rowsRead(settled) != plain.rows()) {
      throw new FormatException(
          "no one declaration reads all these files alike", location, "import them one by one");
    }
    return settled;
  }

  private long rowsRead(SourceDraft draft) {
    var count = new long[1];
    files.forEach(
        file -> FileSources.read(file, draft.relation(), draft.feed(), row -> count[0]++));
    return count[0];
  }

  /** A path that may be absent from some XML file needs {@code at}, as does a nested field. */
  private boolean isFoundByName(String name, String heading) {
    if (lacksHeader()) {
      return true;
    }
    boolean isPath =
        first.format() == Format.XML
            || (heading.contains(".")
                && (first.format() == Format.JSON || first.format() == Format.JSONL));
    // "Sales $" is spelt out, lest a later file's "Sales %" be taken for it.
    boolean isPlain =
        heading.matches("[\\p{L}\\p{M}\\p{Nd}\\s_.()-]*")
            && keyCounts.getOrDefault(Header.key(heading), 0L) == 1;
    return !isPath
        && (name.equals(heading) || (isPlain && Header.key(name).equals(Header.key(heading))));
  }

  private boolean lacksHeader() {
    return "false".equals(first.options().get("header"));
  }

  private Map<String, String> byIdentity(FileLayout layout) {
    Map<String, String> headings = new LinkedHashMap<>();
    layout.headings().forEach(heading -> headings.putIfAbsent(identity(heading), heading));
    return headings;
  }

  /** What a heading must share with another file's to be the same column. */
  private String identity(String heading) {
    String key = Header.key(heading);
    return keyCounts.getOrDefault(key, 0L) > 1 || first.format() == Format.XML ? heading : key;
  }

  private static Map<String, String> merged(
      Map<String, String> weaker, Map<String, String> stronger) {
    Map<String, String> options = new LinkedHashMap<>(weaker);
    options.putAll(stronger);
    return options;
  }
}
