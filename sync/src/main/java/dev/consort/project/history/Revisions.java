package dev.consort.project.history;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.project.Revision;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.definitions.DefinitionEdits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the definitions, decisions and publications in which two versions differ. */
public final class Revisions {
  private static final Pattern DECISION = Pattern.compile("(?m)^\\s*(accept|reject)\\s+[^\\s(]");

  private Revisions() {}

  public static Revision between(ProgramContext before, ProgramContext after) {
    return of(
        DefinitionEdits.between(before.files(), after.files()), before.pulled(), after.pulled());
  }

  /** For the log's entry of a write. It parses little more than the statements that differ. */
  public static Revision toCommit(Catalog catalog, Program program) {
    Map<String, ProgramFile> before = new TreeMap<>();
    catalog.files().forEach(file -> before.put(file.path(), file));
    boolean isFirst = catalog.state().version() == 0;
    List<ProgramFile> after = new ArrayList<>();
    for (ProgramFile file : catalog.filesToCommit()) {
      ProgramFile old = before.get(file.path());
      if (old != null) {
        List<ProgramFile> both = differingParts(old, file);
        before.put(file.path(), both.get(0));
        after.add(both.get(1));
      } else if (!isFirst || DECISION.matcher(file.text()).find()) {
        after.add(file);
      }
    }
    Revision whole =
        of(
            DefinitionEdits.between(List.copyOf(before.values()), after),
            catalog.pulled(),
            catalog.pulledToCommit());
    Stream<DefinitionEdit> names =
        isFirst
            ? program.relations().stream()
                .map(Relation::node)
                .filter(node -> Relation.peerOf(node).isEmpty())
                .sorted()
                .map(node -> new DefinitionEdit(node, Plan.Edit.ADDED, List.of(), List.of()))
            : whole.definitions().stream()
                .map(edit -> new DefinitionEdit(edit.name(), edit.edit(), List.of(), List.of()));
    return new Revision(names.toList(), whole.decisions(), whole.publications());
  }

  private static Revision of(
      List<DefinitionEdit> edits, Map<String, Pulled> before, Map<String, Pulled> after) {
    List<DefinitionEdit> definitions = new ArrayList<>();
    List<Revision.Decided> decisions = new ArrayList<>();
    for (DefinitionEdit edit : edits) {
      List<String> removed = new ArrayList<>();
      List<String> added = new ArrayList<>();
      BiConsumer<String, Boolean> sorting =
          (text, isAdded) -> {
            if (DECISION.matcher(text).lookingAt()) {
              decisions.add(new Revision.Decided(edit.name(), isAdded, text));
            } else {
              (isAdded ? added : removed).add(text);
            }
          };
      edit.removed().forEach(text -> sorting.accept(text, false));
      edit.added().forEach(text -> sorting.accept(text, true));
      if (!removed.isEmpty() || !added.isEmpty()) {
        definitions.add(new DefinitionEdit(edit.name(), edit.edit(), removed, added));
      }
    }
    decisions.sort(Comparator.comparing(Revision.Decided::isAdded));
    List<Revision.Taken> publications =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .distinct()
            .sorted()
            .filter(peer -> !Objects.equals(before.get(peer), after.get(peer)))
            .map(
                peer -> new Revision.Taken(peer, number(before.get(peer)), number(after.get(peer))))
            .toList();
    return new Revision(definitions, decisions, publications);
  }

  private static long number(@Nullable Pulled pulled) {
    return pulled == null ? 0 : pulled.number();
  }

  /** Two texts of a rule file, without the whole statements that both begin and end with. */
  private static List<ProgramFile> differingParts(ProgramFile old, ProgramFile now) {
    if (old.equals(now) || now.isSql() || old.text().contains("/*") || now.text().contains("/*")) {
      return List.of(old, now);
    }
    List<String> before = old.text().lines().toList();
    List<String> after = now.text().lines().toList();
    int shortest = Math.min(before.size(), after.size());
    int start = 0;
    int same = 0;
    for (; same < shortest && before.get(same).equals(after.get(same)); same++) {
      start = endsStatement(before.get(same)) ? same + 1 : start;
    }
    int end = 0;
    for (int back = 1;
        back <= shortest - same
            && before.get(before.size() - back).equals(after.get(after.size() - back));
        back++) {
      end = endsStatement(before.get(before.size() - back)) ? Math.max(end, back - 1) : end;
    }
    return List.of(
        new ProgramFile(old.path(), String.join("\n", before.subList(start, before.size() - end))),
        new ProgramFile(now.path(), String.join("\n", after.subList(start, after.size() - end))));
  }

  /** No text in quotes runs over a line's end, so only a comment could hide this full stop. */
  private static boolean endsStatement(String line) {
    return line.stripTrailing().endsWith(".") && !line.contains("//");
  }
}
