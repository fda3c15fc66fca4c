package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.provenance.StoreDerivations;
import dev.consort.project.catalog.Catalog;
import dev.consort.rules.Rules;
import dev.consort.sql.CreatedIndexes;
import dev.consort.sql.CreatedTables;
import dev.consort.sql.SqlNames;
import dev.consort.sql.Views;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Turns a project's files into a program, or reports everything that is wrong with them. */
public final class Compiler {
  private Compiler() {}

  public static Compilation compile(ProgramText text) {
    return compile(
        text,
        (rules, types) ->
            Views.compile(
                sqlFiles(text.files()),
                rules.declared(),
                tables(rules),
                text.types().primaryKeys(),
                types));
  }

  /** Takes the views from the catalog if nothing that they depend on was edited. */
  static Compilation compile(ProgramText text, Catalog catalog) {
    return compile(text, (rules, types) -> views(text, rules, types, catalog));
  }

  /** What the stored views say that the release which built them typed otherwise. */
  public static List<Problem> changedMeanings(Catalog catalog) {
    if (!catalog.state().isFormatOne()) {
      return List.of();
    }
    ProgramText text = ProgramText.stored(catalog);
    List<ProgramFile> sql = sqlFiles(text.files());
    Rules rules = Rules.parse(ruleFiles(text.files()), text.projectName(), text.publications());
    return Views.compile(sql, rules.declared(), tables(rules), Map.of(), TypeNames.DEFAULT)
        .changes();
  }

  private static Views views(ProgramText text, Rules rules, TypeNames types, Catalog catalog) {
    List<ProgramFile> files = sqlFiles(text.files());
    Map<String, List<String>> keys = text.types().primaryKeys();
    List<Relation> declared = rules.declared();
    Map<String, String> tables = tables(rules);
    String digest =
        digest(files)
            + (tables.isEmpty() ? "" : Digests.of(tables.toString()))
            + (keys.isEmpty() ? "" : Digests.of(keys.toString()))
            + (types.equals(TypeNames.DEFAULT)
                ? ""
                : Digests.of(
                    types.zone() + types.defined().values().stream().map(Type::encoded).toList()));
    Optional<Views> stored = catalog.views(digest).filter(views -> views.holdFor(declared));
    if (stored.isPresent()) {
      return stored.get();
    }
    Views views = Views.compile(files, declared, tables, keys, types);
    catalog.recordViews(digest, views);
    return views;
  }

  private static Map<String, String> tables(Rules rules) {
    return SqlNames.ofTables(rules.declared(), rules::feed);
  }

  private static Compilation compile(
      ProgramText text, BiFunction<Rules, TypeNames, Views> viewCompiler) {
    TypeNames types = text.types().names().with(SqlNames.enums(sqlFiles(text.files())));
    Rules rules =
        Rules.parse(
            ruleFiles(text.files()),
            text.projectName(),
            text.publications(),
            types,
            text.types().tables());
    var created = new CreatedTables(sqlFiles(text.files()), types);
    rules.declareKept(created.sources(), created.problems());
    Views views = viewCompiler.apply(rules, types.with(Relation.ownTypes(rules.declared())));
    Compilation compilation =
        ProjectClock.declared(rules.compile(views.relations(), views.nodes(), views.problems()));
    ExternalSources.checkDeclarations(compilation.program());
    Compilation checked =
        created.enforcedIn(
            text.storesProvenance()
                ? new Compilation(StoreDerivations.in(compilation.program()), compilation.facts())
                : compilation);
    return CreatedIndexes.addedTo(checked, views.indexes(), created.addedKeys());
  }

  public static List<ProgramFile> ruleFiles(List<ProgramFile> files) {
    return files.stream().filter(file -> !file.isSql()).toList();
  }

  public static List<ProgramFile> sqlFiles(List<ProgramFile> files) {
    return files.stream().filter(ProgramFile::isSql).toList();
  }

  public static String digest(List<ProgramFile> files) {
    return Digests.of(
        files.stream()
            .map(file -> file.path() + "\0" + Digests.of(file.text()))
            .collect(Collectors.joining("\0")));
  }
}
