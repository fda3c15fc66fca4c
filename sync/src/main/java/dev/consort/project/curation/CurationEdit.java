package dev.consort.project.curation;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.RowPattern;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some decisions do to those that stand: each replaces the one on its own row, an acceptance
 * replaces those of its rivals, and forgetting a pattern withdraws all that it covers.
 */
public final class CurationEdit {
  /** The columns that some patterns fix. */
  private record Shape(String relation, Set<Integer> columns) {}

  private final Program program;
  private final RecordedDecisions standing;
  private final Attribution ofWrite;
  private final Map<Shape, Map<RowPattern, List<RecordedDecision>>> indexes = new HashMap<>();
  private final Map<RowPattern, Decision> exact = new LinkedHashMap<>();
  private final Set<RowPattern> forgotten = new HashSet<>();

  CurationEdit(
      List<Decision> decisions, Attribution ofWrite, RecordedDecisions standing, Program program) {
    this.program = program;
    this.standing = standing;
    this.ofWrite = ofWrite;
    decisions.forEach(this::add);
  }

  /**
   * One decision per row, fully attributed. Each concerns only the statement on exactly its row.
   */
  public List<Decision> decisions() {
    return List.copyOf(exact.values());
  }

  /** The decisions that no longer stand afterwards. */
  public List<RecordedDecision> withdrawn() {
    return exact.entrySet().stream()
        .flatMap(
            each ->
                standing.on(each.getKey()).stream()
                    .filter(RecordedDecision::isWithdrawable)
                    .limit(1)
                    .filter(old -> !old.again().equals(each.getValue())))
        .toList();
  }

  /** Those of them that nobody asked to forget. */
  public List<RecordedDecision> replaced() {
    return withdrawn().stream()
        .filter(old -> !forgotten.contains(RecordedDecisions.unplaced(old.pattern())))
        .toList();
  }

  private void add(Decision decision) {
    boolean accepts = decision.verdict() == Decision.Verdict.ACCEPT;
    ParsedRow parsed =
        accepts
            ? ParsedRow.fact(decision.row(), program.relations())
            : ParsedRow.pattern(decision.row(), program.relations());
    RowPattern row = RecordedDecisions.pattern(parsed, Place.NOWHERE);
    String text = Values.pattern(parsed.relation(), row);
    if (decision.verdict() == Decision.Verdict.FORGET) {
      forget(row, text);
      return;
    }
    exact.put(row, new Decision(decision.verdict(), text, attribution(decision, row)));
    if (accepts) {
      rivals(parsed.relation(), row)
          .forEach(
              rival ->
                  exact.putIfAbsent(
                      RecordedDecisions.unplaced(rival.pattern()), Decision.forget(rival.row())));
    }
  }

  /** To repeat a decision, with no other reason or time, leaves its record as it is. */
  private Attribution attribution(Decision decision, RowPattern row) {
    Attribution given = decision.attribution();
    if (!given.time().isEmpty() && !Attribution.isTime(given.time())) {
      throw Problem.of(
              Problem.Category.INPUT, Values.literal(given.time()) + " is not a time in ISO form")
          .exception();
    }
    return standing.on(row).stream()
        .filter(
            old ->
                old.isWithdrawable()
                    && old.verdict() == decision.verdict()
                    && given.time().isEmpty())
        .map(RecordedDecision::attribution)
        .filter(old -> given.reason().isEmpty() || given.reason().equals(old.reason()))
        .findFirst()
        .orElse(
            new Attribution(
                given.author().isEmpty() ? ofWrite.author() : given.author(),
                given.time().isEmpty() ? ofWrite.time() : given.time(),
                given.reason()));
  }

  private Stream<RecordedDecision> rivals(Relation relation, RowPattern row) {
    return program.governance().keys().stream()
        .filter(key -> key.relation().equals(relation.node()))
        .map(key -> only(row, Set.copyOf(key.columns())))
        .filter(key -> !key.values().containsValue(null))
        .flatMap(key -> coveredBy(key).stream())
        .filter(
            other ->
                other.verdict() == Decision.Verdict.ACCEPT
                    && !other.pattern().values().equals(row.values()))
        .map(CurationEdit::requireWithdrawable);
  }

  private void forget(RowPattern pattern, String text) {
    List<RecordedDecision> meant =
        standing.on(pattern).isEmpty() ? coveredBy(pattern) : standing.on(pattern);
    if (meant.isEmpty()) {
      throw nothingToForget(pattern, text).exception();
    }
    for (RecordedDecision each : meant) {
      RowPattern row = RecordedDecisions.unplaced(requireWithdrawable(each).pattern());
      exact.put(row, Decision.forget(each.row()));
      forgotten.add(row);
    }
  }

  private Problem nothingToForget(RowPattern pattern, String text) {
    Problem problem = Problem.of(Problem.Category.INPUT, "there is no decision on " + text);
    return standing.all().stream()
        .filter(
            wider ->
                only(pattern, wider.pattern().values().keySet())
                    .equals(RecordedDecisions.unplaced(wider.pattern())))
        .findFirst()
        .map(
            wider ->
                problem
                    .withNote("it falls under the rejection of " + wider.row(), wider.place())
                    .withHelp(
                        wider.isWithdrawable()
                            ? "forget that pattern, to bring back all of its rows"
                            : "remove that from "
                                + wider.place().file()
                                + ", and run `consort sync`"))
        .orElse(
            problem.withHelp(
                "`_` matches any value, so that one pattern can withdraw many decisions"));
  }

  private static RecordedDecision requireWithdrawable(RecordedDecision decision) {
    if (!decision.isWithdrawable()) {
      String file = decision.place().file();
      throw Problem.of(
              Problem.Category.INPUT,
              "the decision on "
                  + decision.row()
                  + " is in "
                  + file
                  + ", and commands edit only "
                  + RecordedDecision.FILE)
          .at(decision.place())
          .withHelp("remove it from " + file + ", and run `consort sync`")
          .exception();
    }
    return decision;
  }

  /** The standing decisions that fix at least the pattern's columns, to its values. */
  private List<RecordedDecision> coveredBy(RowPattern pattern) {
    Set<Integer> columns = pattern.values().keySet();
    return indexes
        .computeIfAbsent(
            new Shape(pattern.relation(), columns),
            shape ->
                standing.all().stream()
                    .collect(Collectors.groupingBy(each -> only(each.pattern(), columns))))
        .getOrDefault(pattern, List.of());
  }

  private static RowPattern only(RowPattern pattern, Set<Integer> columns) {
    Map<Integer, @Nullable Object> values = new TreeMap<>(pattern.values());
    values.keySet().retainAll(columns);
    return new RowPattern(pattern.relation(), values, Place.NOWHERE);
  }
}
