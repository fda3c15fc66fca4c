package dev.consort.project.provenance.printing;

import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.Fact;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Writes why a row is not there, as lines or as JSON. */
public final class AbsenceText {
  private AbsenceText() {}

  public static void print(Absence absence, Consumer<String> out) {
    Consumer<String> lines = line -> out.accept(UnknownSpelling.readable(line));
    lines.accept("there is no " + absence.pattern());
    absence.obstacles().forEach(obstacle -> lines.accept(text(obstacle)));
    Relation.Kind kind = absence.relation().kind();
    if (absence.obstacles().isEmpty() && absence.misses().isEmpty()) {
      lines.accept(
          kind == Relation.Kind.SOURCE
              ? "the source has no such row"
              : "no rule derives `" + absence.relation().name() + "`");
    }
    for (Absence.Miss miss : absence.misses()) {
      String name = kind == Relation.Kind.VIEW ? "view" : Words.rule(miss.rule());
      lines.accept(
          name + Words.at(", ", miss.place()) + (miss.lacks().isEmpty() ? ", would give it" : ""));
      miss.found().forEach(fact -> lines.accept("  has    " + fact));
      for (Absence.Lack lack : miss.lacks()) {
        lines.accept("  " + text(lack));
        lack.obstacles().forEach(obstacle -> lines.accept("         " + text(obstacle)));
      }
      if (miss.omitted() > 0) {
        lines.accept("… cut off: at least " + miss.omitted() + " more that come as near");
      }
    }
  }

  public static String json(Absence absence) {
    return new JsonObject()
        .put("pattern", UnknownSpelling.readable(absence.pattern()))
        .put("obstacles", json(absence.obstacles()))
        .put("misses", absence.misses().stream().map(AbsenceText::json).toList())
        .toString();
  }

  private static String text(Absence.Obstacle obstacle) {
    return (obstacle.place().isKnown() ? Words.at("", obstacle.place()) + ": " : "")
        + obstacle.message();
  }

  private static String text(Absence.Lack lack) {
    return switch (lack.need()) {
      case ROW -> "lacks  " + lack.text();
      case CONDITION -> "fails  " + lack.text();
      case ABSENCE -> blocked(lack);
      case HEAD -> lack.text();
      case RESULT -> "but    " + lack.text();
    };
  }

  private static String blocked(Absence.Lack lack) {
    if (lack.present().isEmpty()) {
      return "fails  as there is a " + lack.text();
    }
    String rows = lack.present().stream().map(Fact::toString).collect(Collectors.joining(" and "));
    return "fails  !"
        + lack.text()
        + ", as "
        + rows
        + (lack.present().size() == 1 ? " exists" : " exist");
  }

  private static JsonObject json(Absence.Miss miss) {
    return new JsonObject()
        .put("rule", miss.rule().isEmpty() ? null : miss.rule())
        .put("place", Words.place(miss.place()))
        .put(
            "found",
            miss.found().stream().map(fact -> Words.naming(new JsonObject(), fact)).toList())
        .put("lacks", miss.lacks().stream().map(AbsenceText::json).toList())
        .put("omitted", miss.omitted());
  }

  private static JsonObject json(Absence.Lack lack) {
    return new JsonObject()
        .put("need", Words.name(lack.need()))
        .put("text", UnknownSpelling.readable(lack.text()))
        .put("obstacles", json(lack.obstacles()))
        .putIf(
            lack.need() == Absence.Need.ABSENCE,
            "present",
            lack.present().stream().map(fact -> Words.naming(new JsonObject(), fact)).toList());
  }

  private static List<JsonObject> json(List<Absence.Obstacle> obstacles) {
    return obstacles.stream()
        .map(
            each ->
                new JsonObject()
                    .put("cause", Words.name(each.cause()))
                    .put("message", UnknownSpelling.readable(each.message()))
                    .put("place", Words.place(each.place()))
                    .putIf(each.decision() != null, "decision", DecisionJson.of(each.decision())))
        .toList();
  }
}
