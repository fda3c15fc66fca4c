package dev.consort.project.definitions;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.rules.WrittenRules;
import dev.consort.sql.syntax.SqlFileReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the statements of two programs. To move a statement, even to another file, is no edit.
 */
public final class DefinitionEdits {
  private static final Pattern ADDITION = Pattern.compile("(?i)comment|create\\s+(unique|index)");

  private DefinitionEdits() {}

  /** In order of name. Only the files that differ are parsed. */
  public static List<DefinitionEdit> between(List<ProgramFile> before, List<ProgramFile> after) {
    List<WrittenStatement> old = statements(before, after);
    List<WrittenStatement> now = statements(after, before);
    Map<String, List<WrittenStatement>> removed = onlyIn(old, now);
    Map<String, List<WrittenStatement>> added = onlyIn(now, old);
    return Stream.concat(removed.keySet().stream(), added.keySet().stream())
        .distinct()
        .sorted()
        .map(
            name ->
                edit(
                    name,
                    removed.getOrDefault(name, List.of()),
                    added.getOrDefault(name, List.of())))
        .toList();
  }

  private static DefinitionEdit edit(
      String name, List<WrittenStatement> removed, List<WrittenStatement> added) {
    boolean went = removed.stream().anyMatch(DefinitionEdits::declares);
    boolean came = added.stream().anyMatch(DefinitionEdits::declares);
    return new DefinitionEdit(
        name,
        went == came ? Plan.Edit.EDITED : came ? Plan.Edit.ADDED : Plan.Edit.REMOVED,
        removed.stream().map(WrittenStatement::text).toList(),
        added.stream().map(WrittenStatement::text).toList());
  }

  /** SQL's comments and indexes are listed with the declarations, and declare nothing. */
  private static boolean declares(WrittenStatement statement) {
    return statement.kind() == WrittenStatement.Kind.DECLARATION
        && !statement.node().isEmpty()
        && !ADDITION.matcher(statement.text()).lookingAt();
  }

  private static Map<String, List<WrittenStatement>> onlyIn(
      List<WrittenStatement> statements, List<WrittenStatement> others) {
    Set<String> shared = others.stream().map(WrittenStatement::text).collect(Collectors.toSet());
    return statements.stream()
        .filter(each -> !shared.contains(each.text()))
        .collect(Collectors.groupingBy(WrittenStatement::node));
  }

  private static List<WrittenStatement> statements(
      List<ProgramFile> files, List<ProgramFile> unchanged) {
    Set<ProgramFile> skipped = Set.copyOf(unchanged);
    return files.stream()
        .filter(file -> !skipped.contains(file))
        .flatMap(file -> statements(file).stream())
        .toList();
  }

  private static List<WrittenStatement> statements(ProgramFile file) {
    if (!file.isSql()) {
      return WrittenRules.in(file, "");
    }
    try {
      return SqlFileReader.asWritten(file);
    } catch (ConsortException ofAnotherRelease) {
      return List.of(
          new WrittenStatement(
              "", WrittenStatement.Kind.DECLARATION, Place.of(file.path()), file.text()));
    }
  }
}
