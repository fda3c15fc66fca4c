package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.planner.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries kept rows, of which there is no other copy, through an edit of the program. */
final class KeptSources {
  private final Update update;
  private final Program before;
  private final Program program;
  private final Set<String> dropped;
  private final Renamings renamings;

  KeptSources(Update update, Set<String> drop) {
    this.update = update;
    this.before = update.catalog().program();
    this.program = update.program();
    this.renamings = new Renamings(before, program, update.options().rename());
    this.dropped =
        drop.stream()
            .filter(name -> !Installed.exists(update.transaction(), name))
            .sorted()
            .map(name -> Names.keptSource(before, name, Place.NOWHERE).node())
            .collect(Collectors.toSet());
  }

  /**
   * Fails if the edit has no place for some kept value, unless its source was named to be dropped.
   */
  void refuseLosses() {
    List<Problem> problems = new ArrayList<>();
    for (Relation old : before.relations()) {
      long rows = update.situation().rows(before.sourceNode(old));
      if (!isKept(before, old) || rows == 0 || dropped.contains(old.node())) {
        continue;
      }
      Optional<Relation> now = renamings.successor(old);
      Optional<String> loss =
          now.filter(relation -> isKept(program, relation))
              .map(relation -> new ColumnMapping(old, relation).loss())
              .orElse(
                  Optional.of(
                      now.isEmpty() ? "is no longer declared" : "is no longer a kept source"));
      loss.ifPresent(
          cause ->
              problems.add(
                  Problem.of(
                          Problem.Category.DATA_LOSS,
                          "`"
                              + old.name()
                              + "` holds "
                              + rows
                              + (rows == 1 ? " kept row" : " kept rows")
                              + ", and "
                              + cause)
                      .at(now.map(Relation::place).orElse(Place.NOWHERE))
                      .withHelp(waysOut(old, now.isEmpty()))));
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }

  /** Copies into each new or edited kept source the rows that it had as a source before. */
  void carryOver() {
    for (Relation source :
        program.relations().stream().filter(relation -> isKept(program, relation)).toList()) {
      Optional<Relation> old =
          renamings
              .predecessor(source)
              .filter(
                  relation ->
                      relation.kind() == Relation.Kind.SOURCE
                          && !dropped.contains(relation.node()));
      if (old.filter(
              relation ->
                  isKept(before, relation)
                      && relation.columns().equals(source.columns())
                      && before.sourceNode(relation).equals(program.sourceNode(source)))
          .isEmpty()) {
        refill(
            source,
            old.map(relation -> new ColumnMapping(relation, source))
                .filter(mapping -> mapping.loss().isEmpty()));
      }
    }
  }

  private String waysOut(Relation old, boolean isGone) {
    String rename =
        renamings
            .likelySuccessor(old)
            .filter(unused -> isGone)
            .map(
                now ->
                    "if it was renamed, run `consort sync --rename "
                        + old.name()
                        + "="
                        + now.name()
                        + "`; else ")
            .orElse("");
    return rename
        + "undo the edit; or save the rows with `consort export DIR`, and discard them with `consort sync --drop "
        + old.name()
        + "`";
  }

  private void refill(Relation source, Optional<ColumnMapping> mapping) {
    Node node = update.node(program.sourceNode(source));
    Relation old = mapping.map(ColumnMapping::before).orElse(source);
    String former = before.sourceNode(old);
    List<Term> rows =
        mapping.stream()
            .map(columns -> Term.of(List.of(Atom.scan(former)), List.of(), columns.values()))
            .toList();
    try {
      update.compute(Table.fresh(node.name()), Query.copies(node.types(), rows));
    } catch (ConsortException failure) {
      Problem cause = failure.problems().get(0);
      if (cause.category() != Problem.Category.EVALUATION) {
        throw failure;
      }
      throw Problem.of(
              Problem.Category.DATA_LOSS,
              "the kept rows of `"
                  + source.name()
                  + "` do not fit its new types: "
                  + cause.message())
          .at(source.place())
          .withHelp(
              "change those rows first, or discard them all with `consort sync --drop "
                  + old.name()
                  + "`")
          .exception();
    }
    List<Boolean> nullable =
        mapping
            .map(
                columns ->
                    columns.nullable(
                        update.situation().storedStatistics(former).orElseThrow().nullable()))
            .orElse(Statistics.empty(node.types().size()).nullable());
    update
        .sources()
        .replace(
            node,
            nullable,
            mapping.isPresent() ? "rows kept under the new declaration" : "starts empty");
  }

  private static boolean isKept(Program program, Relation relation) {
    return program.feed(relation) instanceof SourceFeed.Kept;
  }
}
