package dev.consort.project.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Snapshot;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.Fact;
import dev.consort.project.provenance.Formula;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.LeafRow;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import dev.consort.project.provenance.semirings.Polynomial;
import dev.consort.project.provenance.semirings.Variable;
import dev.consort.project.trust.TrustModel.Pair;
import dev.consort.project.trust.TrustModel.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what a snapshot says of some of its rows to the model's {@link NaiveTrees}. */
final class ProvenanceCheck {
  private static final int MOST_TREES = 2000;

  private final TrustModel model;
  private final NaiveTrees trees;
  private final Snapshot snapshot;
  private final Provenance provenance;
  private final String story;

  ProvenanceCheck(TrustModel model, Snapshot snapshot, String story) {
    this.model = model;
    this.trees = new NaiveTrees(model);
    this.snapshot = snapshot;
    this.provenance = snapshot.provenance();
    this.story = story;
  }

  void run(Random random) {
    provenance.annotate(
        "r",
        Measure.COUNT,
        List.of(),
        (values, count) -> checkCount(row(new Fact("r", values)), count));
    for (String name : List.of(random.nextBoolean() ? "p" : "q", "r")) {
      List<Row> present =
          snapshot.rows(name).stream().map(values -> row(new Fact(name, values))).toList();
      if (!present.isEmpty()) {
        Row row = present.get(random.nextInt(present.size()));
        checkProof(row);
        checkValues(row, List.of(Model.values()).get(random.nextInt(Model.values().length)));
      }
      Row absent = new Row(name, new Pair((long) random.nextInt(4), (long) random.nextInt(4)));
      if (!present.contains(absent)) {
        checkAbsence(absent);
      }
    }
  }

  private void checkProof(Row row) {
    Explanation proof = provenance.why(text(row));
    assertThat(size(proof, 0)).as(about(row)).isEqualTo(trees.leastSize(row));
    Explanation graph = provenance.whyAll(text(row));
    assertThat(graph.entries().stream().map(entry -> row(entry.fact())))
        .as(about(row))
        .containsExactlyInAnyOrderElementsOf(trees.behind(row).keySet());
    Stream.of(proof, graph)
        .flatMap(each -> each.entries().stream())
        .forEach(
            entry ->
                assertThat(snapshot.rows(entry.fact().relation()).contains(entry.fact().row()))
                    .as(about(row) + entry)
                    .isEqualTo(
                        entry.notes().stream().noneMatch(note -> note.startsWith("is absent"))));
    Stream.of(proof, graph)
        .forEach(each -> each.entries().forEach(entry -> checkRules(each, entry)));
  }

  private void checkRules(Explanation explanation, Explanation.Entry entry) {
    for (Explanation.Derivation derivation : entry.derivations()) {
      Set<Row> premises =
          derivation.premises().stream()
              .map(premise -> row(explanation.entries().get(premise).fact()))
              .collect(Collectors.toSet());
      if (derivation.kind() == Explanation.Kind.RULE) {
        assertThat(model.inferences)
            .as(about(row(entry.fact())))
            .anyMatch(
                each ->
                    each.label().equals(derivation.rule())
                        && each.result().row().equals(row(entry.fact()))
                        && each.premises().stream()
                            .map(TrustModel.Trees::row)
                            .collect(Collectors.toSet())
                            .equals(premises));
      }
    }
  }

  /** A join of a row with itself lists it once, and has it twice. */
  private int size(Explanation proof, int entry) {
    Explanation.Derivation derivation = proof.entries().get(entry).derivations().get(0);
    boolean isTwice =
        derivation.premises().size() == 1
            && model.rules.stream()
                .anyMatch(
                    rule -> rule.label().equals(derivation.rule()) && rule.positive().size() == 2);
    return 1
        + (isTwice ? 2 : 1)
            * derivation.premises().stream().mapToInt(premise -> size(proof, premise)).sum();
  }

  private void checkValues(Row row, Model coarser) {
    Formula formula = provenance.formula(text(row), Model.POLYNOMIAL);
    if (Double.isInfinite(trees.count(row))) {
      assertThat(formula.form()).as(about(row)).isEqualTo(Formula.Form.INFINITE);
      Polynomial lineage = provenance.formula(text(row), Model.LINEAGE).equations().get(0).value();
      Map<Row, Boolean> behind = trees.behind(row);
      assertThat(
              lineage.terms().firstKey().powers().keySet().stream()
                  .map(variable -> row(variable.fact())))
          .as(about(row))
          .containsExactlyInAnyOrderElementsOf(
              behind.keySet().stream().filter(behind::get).toList());
    } else if (trees.count(row) < MOST_TREES) {
      assertThat(formula.equations().get(0).value())
          .as(about(row))
          .isEqualTo(sumOfTrees(row, Model.POLYNOMIAL));
      assertThat(provenance.formula(text(row), coarser).equations().get(0).value())
          .as(about(row))
          .isEqualTo(sumOfTrees(row, coarser));
    }
    checkCount(row, provenance.measure(text(row), Measure.COUNT, List.of()));
  }

  private Polynomial sumOfTrees(Row row, Model in) {
    return trees.all(row).stream()
        .map(
            leaves ->
                leaves.stream()
                    .map(
                        leaf ->
                            Polynomial.of(
                                new Variable(
                                    new Fact(
                                        leaf.relation(),
                                        Arrays.asList(leaf.pair().x(), leaf.pair().y())),
                                    0)))
                    .reduce(in.one(), in::times))
        .reduce(in.zero(), in::plus);
  }

  private void checkCount(Row row, Amount count) {
    double expected = trees.count(row);
    assertThat(count)
        .as(about(row))
        .isEqualTo(Double.isInfinite(expected) ? Amount.INFINITE : Amount.of((long) expected));
  }

  /** Every rule is accounted for, and what it is said to have or lack is so. */
  private void checkAbsence(Row row) {
    Absence absence = provenance.whyNot(text(row));
    assertThat(
            absence.misses().stream()
                .map(Absence.Miss::rule)
                .filter(label -> !label.isEmpty())
                .distinct())
        .containsExactlyElementsOf(
            model.rules.stream()
                .filter(rule -> rule.head().equals(row.relation()))
                .map(TrustModel.Rule::label)
                .toList());
    for (Absence.Miss miss : absence.misses()) {
      assertThat(miss.lacks().size() + absence.obstacles().size())
          .as(about(row) + miss)
          .isPositive();
      miss.found().forEach(fact -> assertThat(snapshot.rows(fact.relation())).contains(fact.row()));
      miss.lacks().stream()
          .filter(lack -> lack.need() == Absence.Need.ABSENCE)
          .forEach(
              lack ->
                  assertThat(lack.present())
                      .as(about(row) + miss)
                      .isNotEmpty()
                      .allMatch(
                          fact ->
                              snapshot.rows(fact.relation()).contains(fact.row())
                                  && lack.text()
                                      .equals(fact.relation() + "(" + fact.row().get(0) + ", _)")));
      miss.lacks().stream()
          .filter(lack -> lack.need() == Absence.Need.ROW && !lack.text().contains("null"))
          .forEach(
              lack ->
                  assertThatThrownBy(() -> provenance.why(lack.text()))
                      .as(about(row) + miss)
                      .hasMessageContaining("there is no row"));
    }
  }

  private String about(Row row) {
    return story + "\n\n" + text(row);
  }

  private static String text(Row row) {
    return row.relation() + row.pair();
  }

  private static Row row(LeafRow fact) {
    return new Row(fact.relation(), new Pair((Long) fact.row().get(0), (Long) fact.row().get(1)));
  }
}
