package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.rules.Rules;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a project's files into a program, or reports everything that is wrong with them. */
public final class Compiler {
  private Compiler() {}

  public static Compilation compile(List<ProgramFile> files) {
    Map<Boolean, List<ProgramFile>> isSql =
        files.stream()
            .collect(
                Collectors.partitioningBy(
                    file -> file.path().toLowerCase(Locale.ROOT).endsWith(".sql")));
    List<Problem> refused =
        isSql.getOrDefault(true, List.of()).stream()
            .map(
                file ->
                    Problem.of(Problem.Category.UNSUPPORTED, "SQL views are not supported")
                        .at(Place.of(file.path())))
            .toList();
    Compilation compilation =
        Rules.parse(isSql.getOrDefault(false, List.of())).compile(List.of(), List.of(), refused);
    ExternalSources.checkDeclarations(compilation.program());
    return compilation;
  }

  static String digest(List<ProgramFile> files) {
    return Digests.of(
        files.stream()
            .map(file -> file.path() + "\0" + Digests.of(file.text()))
            .collect(Collectors.joining("\0")));
  }
}
