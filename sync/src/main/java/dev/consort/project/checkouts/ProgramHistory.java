package dev.consort.project.checkouts;

import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.sync.Compiler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a database remembers of its earlier programs, to judge the files of a checkout that has no
 * record of its own.
 *
 * @param superseded the digests of the programs that it once had, newest first
 * @param decided the decisions that commands have made (true) or withdrawn (false), as written
 */
public record ProgramHistory(List<String> superseded, Map<String, Boolean> decided) {
  private static final String KEY = "program/history";
  private static final int MOST_PROGRAMS = 1000;
  private static final Pattern ATTRIBUTION =
      Pattern.compile("\\)(?: (?:by|at|because) \"(?:\\\\.|[^\"\\\\])*+\")++\\.$");

  /** Where nothing is remembered, any decision in the file that commands write may be theirs. */
  static ProgramHistory of(Catalog catalog) {
    String stored = catalog.transaction().entry(KEY);
    if (stored.isEmpty()) {
      List<ProgramFile> written =
          catalog.files().stream().filter(file -> file.path().equals(CurationFile.NAME)).toList();
      return new ProgramHistory(
          List.of(),
          decisions(written).stream().collect(Collectors.toMap(line -> line, line -> true)));
    }
    return StoredJson.read(
        stored,
        json ->
            new ProgramHistory(
                json.get("superseded").list(StoredJson::text),
                json.get("decided").map(StoredJson::flag)));
  }

  /** For a purge, since a decision spells out its row. */
  public static void forgetWithdrawnDecisions(Catalog catalog) {
    if (!catalog.transaction().entry(KEY).isEmpty()) {
      ProgramHistory known = of(catalog);
      Map<String, Boolean> standing = new TreeMap<>(known.decided());
      // An embedded database does not keep this up, so what a move brought along may be stale.
      standing.keySet().retainAll(decisions(catalog.files()));
      standing.values().removeIf(isMade -> !isMade);
      new ProgramHistory(known.superseded(), standing).record(catalog);
    }
  }

  boolean agreesWithDecisionsIn(List<ProgramFile> files) {
    Set<String> present = decisions(files);
    return decided.entrySet().stream()
        .allMatch(each -> each.getValue() == present.contains(each.getKey()));
  }

  /** Records that the catalog's program gives way to another. */
  void advance(Catalog catalog, List<ProgramFile> files, boolean isByCommand) {
    Set<String> before = decisions(catalog.files());
    Set<String> after = decisions(files);
    Map<String, Boolean> standing = new TreeMap<>(decided);
    standing.entrySet().removeIf(each -> each.getValue() != after.contains(each.getKey()));
    if (isByCommand) {
      Stream.concat(before.stream(), after.stream())
          .filter(line -> before.contains(line) != after.contains(line))
          .forEach(line -> standing.put(line, after.contains(line)));
    }
    List<String> digests =
        Stream.concat(Stream.of(CheckoutGuard.digest(catalog.files())), superseded.stream())
            .distinct()
            .limit(MOST_PROGRAMS)
            .toList();
    new ProgramHistory(digests, standing).record(catalog);
  }

  private void record(Catalog catalog) {
    catalog.recordEntry(
        KEY, StoredJson.write(StoredJson.object("superseded", superseded, "decided", decided)));
  }

  /** A command writes each decision on a line of its own. Who made it does not matter here. */
  private static Set<String> decisions(List<ProgramFile> files) {
    return Compiler.ruleFiles(files).stream()
        .flatMap(file -> file.text().lines())
        .map(String::strip)
        .filter(line -> line.startsWith("accept ") || line.startsWith("reject "))
        .map(line -> ATTRIBUTION.matcher(line).replaceFirst(")."))
        .collect(Collectors.toSet());
  }
}
