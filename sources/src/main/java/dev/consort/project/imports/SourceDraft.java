package dev.consort.project.imports;

import dev.consort.algebra.Column;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Printable;
import dev.consort.project.sources.UndeclaredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The declaration of a source, all but its name. */
record SourceDraft(
    String location,
    List<Entry> columns,
    Map<String, String> options,
    long rows,
    List<String> notes) {

  /** A column. Its {@code at} and its note may be empty. */
  record Entry(Column column, String at, String note) {}

  SourceDraft with(Map<String, String> other) {
    return new SourceDraft(location, columns, other, rows, notes);
  }

  Relation relation() {
    List<Column> declared = columns.stream().map(Entry::column).toList();
    return new Relation("source", Relation.Kind.SOURCE, declared, List.of(), Place.NOWHERE);
  }

  SourceFeed.External feed() {
    List<String> selectors = columns.stream().map(Entry::at).toList();
    return new SourceFeed.External(
        SourceFeed.Kind.FILES, location, selectors, UndeclaredFile.options(options), Place.NOWHERE);
  }

  List<String> allNotes() {
    List<String> all = new ArrayList<>(notes);
    columns.stream()
        .filter(entry -> !entry.note().isEmpty())
        .forEach(entry -> all.add("`" + entry.column().name() + "` is text: " + entry.note()));
    return all;
  }

  String text(String name) {
    var text = new StringBuilder("\n");
    notes.forEach(note -> text.append("// Note: ").append(Printable.escape(note)).append(".\n"));
    text.append("source ").append(name).append("(\n");
    for (int i = 0; i < columns.size(); i++) {
      Entry entry = columns.get(i);
      text.append("    ").append(entry.column().name()).append(": ").append(entry.column().type());
      text.append(entry.at().isEmpty() ? "" : " at " + ExpressionText.literal(entry.at()));
      text.append(i < columns.size() - 1 ? "," : "");
      text.append(entry.note().isEmpty() ? "" : "  // " + Printable.escape(entry.note()))
          .append('\n');
    }
    return text + ") " + from() + ".\n";
  }

  /** Its {@code from} and {@code with}. */
  String from() {
    List<String> written = new ArrayList<>();
    options.forEach((option, value) -> written.add(option + " = " + value(option, value)));
    return "from "
        + ExpressionText.literal(location)
        + (written.isEmpty() ? "" : " with (" + String.join(", ", written) + ")");
  }

  private static String value(String option, String value) {
    boolean isSwitch = option.equals("header") || option.equals("backslash_escapes");
    return isSwitch && value.matches("true|false|\\d+") ? value : ExpressionText.literal(value);
  }
}
