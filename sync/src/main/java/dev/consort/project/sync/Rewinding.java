package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.planner.Statistics;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Trail;
import dev.consort.project.history.Trails;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a write that gives the program an earlier text, and the sources their earlier rows.
 * To the planner that is an edit and a change like any other.
 */
public final class Rewinding {
  private final Update update;
  private final Program before;
  private final Map<String, String> stored;
  private final Trails trails;

  private Rewinding(Update update, Trails trails) {
    this.update = update;
    this.before = update.catalog().program();
    this.stored = ProgramContext.sources(before);
    this.trails = trails;
  }

  /**
   * Takes back the changes that the trails hold. It reads no file, URL or table.
   *
   * @param stalled the relations that were stalled then, whose rows {@code theirRows} gives
   */
  public static Update run(
      Catalog catalog,
      ProgramText text,
      Trails trails,
      Map<String, Stall> stalled,
      StoredTables theirRows,
      WriteOptions options) {
    Compilation compilation = new Compilation(catalog.requireSynced().program(), Map.of());
    String digest = catalog.state().programDigest();
    ProgramText inUse = text;
    if (!text.digest().equals(ProgramText.stored(catalog).digest())) {
      options.progress().accept("compiling");
      compilation = Compiler.compile(text, catalog);
      catalog.recordProgram(text.files(), compilation.program());
      catalog.recordTypeSettings(text.types());
      inUse = text.keeping(compilation.program().governance().network().peers());
      digest = inUse.digest();
    }
    catalog.recordPulled(inUse.peers());
    Update update = new Update(catalog, compilation.program(), digest, options);
    update.requireNewVersion();
    ProgramContext.sources(update.program()).forEach(new Rewinding(update, trails)::restore);
    if (update.isProgramEdited()) {
      update.retirement().plan();
    }
    compilation.facts().forEach((node, rows) -> WrittenFacts.load(update, node, rows));
    InheritedStalls.load(update, stalled, theirRows);
    update.retirement().moveTables();
    update.sources().store();
    Derivation.run(update);
    return update;
  }

  private void restore(String source, String name) {
    Node node = update.node(name);
    List<Type> types = node.types();
    Optional<Trail> trail = trails.of(source);
    String heir = trail.map(Trail::heir).orElse(source);
    String base = stored.get(heir);
    boolean isInPlace =
        update.renaming().oldName(name).equals(base) && update.situation().keepsShape(node);
    if (trail.isEmpty() && isInPlace) {
      return;
    }
    boolean fits =
        (heir.isEmpty()
                || (base != null
                    && Objects.requireNonNull(before.nodes().get(base)).types().equals(types)))
            && trail.map(Trail::types).orElse(types).equals(types);
    if (!fits) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the history has no rows that fit the source `"
                  + source
                  + "` as this release declares it")
          .exception();
    }

    List<Boolean> nullable =
        trail.map(Trail::nullable).orElse(Statistics.empty(types.size()).nullable());
    List<@Nullable Object[]> few = trail.flatMap(Trail::fewReversed).orElse(null);
    if (isInPlace && few != null && update.sources().tryAdd(node, few, nullable, "taken back")) {
      return;
    }
    Query reverse = trail.map(it -> it.change(-1)).orElse(Query.net(types, List.of()));
    if (isInPlace) {
      update.sources().add(node, reverse, nullable, "taken back");
      return;
    }
    Table netted = new Table(name, "netted");
    update.compute(netted, reverse);
    List<Term> terms = new ArrayList<>(List.of(Term.copying(Atom.weighted(netted), types)));
    if (base != null) {
      terms.add(Term.copying(Atom.scan(base), types));
      nullable =
          Objects.requireNonNull(update.catalog().state().statistics().get(base))
              .admitting(nullable)
              .nullable();
    }
    update.compute(netted, Query.net(types, terms));
    update.compute(
        Table.fresh(name),
        Query.copies(types, List.of(Term.copying(Atom.weighted(netted), types))));
    update.sources().replace(node, nullable, "taken back");
  }
}
