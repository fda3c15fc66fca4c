package dev.consort.cli.project;

import dev.consort.project.DefinitionEdit;
import java.util.List;
import java.util.stream.Stream;

/** The lines that show an edit, as its author wrote them. */
final class EditLines {
  /** Of the statements that went, and of those that came. */
  private static final int MOST_STATEMENTS = 20;

  private static final int CONTEXT = 2;

  private EditLines() {}

  static List<String> of(DefinitionEdit edit) {
    if (edit.removed().size() == 1 && edit.added().size() == 1) {
      return within(lines(edit.removed().get(0)), lines(edit.added().get(0)));
    }
    return Stream.concat(whole("- ", edit.removed()), whole("+ ", edit.added())).toList();
  }

  private static Stream<String> whole(String sign, List<String> statements) {
    Stream<String> shown =
        statements.stream().limit(MOST_STATEMENTS).flatMap(text -> signed(sign, lines(text)));
    int rest = statements.size() - MOST_STATEMENTS;
    return rest > 0
        ? Stream.concat(shown, Stream.of(sign + "… and " + rest + " more, which --json lists"))
        : shown;
  }

  /** In one long statement, the lines from the first that differs to the last. */
  private static List<String> within(List<String> old, List<String> now) {
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    int end = now.size() - tail;
    return Stream.of(
            signed("  ", now.subList(Math.max(0, head - CONTEXT), head)),
            signed("- ", old.subList(head, old.size() - tail)),
            signed("+ ", now.subList(head, end)),
            signed("  ", now.subList(end, Math.min(now.size(), end + CONTEXT))))
        .flatMap(part -> part)
        .toList();
  }

  private static List<String> lines(String statement) {
    return statement.replace("\t", "    ").lines().toList();
  }

  private static Stream<String> signed(String sign, List<String> lines) {
    return lines.stream().map(line -> sign + line);
  }
}
