package dev.consort.project.scripts;

import java.util.ArrayList;
import java.util.List;

/**
 * One test case: steps, each a line that begins with {@code >} and the lines below it. Text before
 * the first step, and lines that begin with {@code >#}, are comments.
 *
 * <pre>
 * &gt; write FILE [crlf] [bom] [gzip]   the file's lines
 * &gt; append FILE [TIMES]              lines to add to it
 * &gt; remove FILE
 * &gt; reopen                           closes the project and opens it again
 *
 * &gt; sync [drop SOURCE…]              the writes, all under the incremental strategy
 * &gt; refresh
 * &gt; change                           lines of + edge(1, 2) and - edge(2, 3), as one batch
 * &gt; delete                           lines of patterns
 * &gt; decide                           lines of accept, reject or forget, and a row
 *
 * &gt; fails                            after a write: each line is part of its error
 * &gt; diff [NAME…]                     its + and - lines, by default of all but the sources
 * &gt; strategies                       lines of a name and what the write reported for it
 * &gt; rows NAME…                       all their rows, as facts
 * </pre>
 *
 * Rows and diffs have one line per copy, in any order.
 */
public record Script(List<Step> steps) {
  /** A step, and the line of the script that it begins on. */
  public record Step(int line, String command, List<String> arguments, List<String> body) {
    /** The body without blank lines. */
    List<String> entries() {
      return body.stream().map(String::strip).filter(entry -> !entry.isEmpty()).toList();
    }

    /** The body as a file, without the blank lines that set it off from the next step. */
    String text() {
      String text = String.join("\n", body).replaceFirst("\n+\\z", "");
      return text.isEmpty() ? "" : text + "\n";
    }
  }

  public static Script parse(String text) {
    List<Step> steps = new ArrayList<>();
    List<String> body = new ArrayList<>();
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      if (line.startsWith("> ")) {
        List<String> words = List.of(line.substring(2).strip().split(" +", -1));
        body = new ArrayList<>();
        steps.add(new Step(number, words.get(0), words.subList(1, words.size()), body));
      } else if (!line.startsWith(">#")) {
        body.add(line);
      }
    }
    return new Script(steps);
  }
}
