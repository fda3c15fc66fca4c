package dev.consort.project.adoption;

import dev.consort.formats.Printable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A definition that an import would write as a file of its own.
 *
 * @param identity what a later import, and other candidates, know it by
 * @param origin its name where it comes from
 * @param extras statements that it can do without, such as an index, by what they are
 * @param needs the identities of what it reads
 * @param refusal why it cannot be taken whatever the compiler says, or the empty text
 * @param notes what the user should check
 */
record Candidate(
    Kind kind,
    String identity,
    String origin,
    String name,
    String text,
    Map<String, String> extras,
    Set<String> needs,
    String refusal,
    List<String> notes) {
  /** In the order in which a report lists them. */
  enum Kind {
    TYPE("types/%s.sql"),
    FUNCTION("functions/%s.sql"),
    SOURCE("sources/%s.dl"),
    KEY("keys/%s.sql"),
    VIEW("views/%s.sql"),
    TEST("tests/%s.sql");

    private final String pathFormat;

    Kind(String pathFormat) {
      this.pathFormat = pathFormat;
    }

    String pathFormat() {
      return pathFormat;
    }
  }

  static Candidate of(
      Kind kind, String identity, String origin, String name, String text, Set<String> needs) {
    return new Candidate(kind, identity, origin, name, text, Map.of(), needs, "", List.of());
  }

  static Candidate refused(Kind kind, String identity, String origin, String reason) {
    return new Candidate(kind, identity, origin, "", "", Map.of(), Set.of(), reason, List.of());
  }

  /** A view, with its description and its columns' as comments. */
  static Candidate view(
      Kind kind,
      String identity,
      String origin,
      String name,
      String query,
      Set<String> needs,
      Map<String, String> descriptions) {
    String quoted = SqlSpelling.name(name);
    String body = query.strip().replaceFirst(";\\s*$", "").replaceAll("\\r\\n?", "\n");
    // A comment on the last line would swallow the semicolon.
    String end = body.substring(body.lastIndexOf('\n') + 1).contains("--") ? "\n;\n" : ";\n";
    Map<String, String> comments = new LinkedHashMap<>();
    descriptions.forEach(
        (column, text) ->
            comments.put(
                column.isEmpty() ? "its comment" : "the comment on `" + column + "`",
                "COMMENT ON %s IS %s;\n"
                    .formatted(
                        column.isEmpty()
                            ? "VIEW " + quoted
                            : "COLUMN " + quoted + "." + SqlSpelling.name(column),
                        SqlSpelling.string(text))));
    return of(kind, identity, origin, name, "CREATE VIEW " + quoted + " AS\n" + body + end, needs)
        .with(comments);
  }

  Candidate with(Map<String, String> more) {
    Map<String, String> all = new LinkedHashMap<>(extras);
    all.putAll(more);
    return new Candidate(kind, identity, origin, name, text, all, needs, refusal, notes);
  }

  Candidate noting(List<String> more) {
    List<String> all = Stream.concat(notes.stream(), more.stream()).toList();
    return new Candidate(kind, identity, origin, name, text, extras, needs, refusal, all);
  }

  /** With another text, and none of its extras. */
  Candidate rewritten(String other) {
    return new Candidate(kind, identity, origin, name, other, Map.of(), needs, refusal, notes);
  }

  Candidate without(String extra, String reason) {
    Map<String, String> left = new LinkedHashMap<>(extras);
    String statement = Objects.requireNonNull(left.remove(extra));
    // An index is worth knowing of, even where it cannot be made.
    String kept =
        statement.startsWith("CREATE") ? "\n-- " + Printable.escape(statement.strip()) + "\n" : "";
    return rewritten(text + kept).with(left).noting(List.of(extra + " is left out: " + reason));
  }

  String path() {
    return kind.pathFormat().formatted(name);
  }
}
