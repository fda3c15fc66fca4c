package dev.consort.rules;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.ProgramFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles texts as the files a.dl, b.dl and so on. */
final class Programs {
  private Programs() {}

  static Rules parse(String... texts) {
    List<ProgramFile> files = new ArrayList<>();
    for (String text : texts) {
      files.add(new ProgramFile((char) ('a' + files.size()) + ".dl", text));
    }
    return Rules.parse(files, "local", Map.of());
  }

  static Compilation compile(String... texts) {
    return parse(texts).compile(List.of(), List.of(), List.of());
  }

  static List<Problem> problems(String... texts) {
    ConsortException refused = catchThrowableOfType(ConsortException.class, () -> compile(texts));
    return refused == null ? List.of() : refused.problems();
  }
}
