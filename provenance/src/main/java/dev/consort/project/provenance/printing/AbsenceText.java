package dev.consort.project.provenance.printing;

import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.provenance.Absence;
import java.util.List;
import java.util.function.Consumer;

/** Writes why a row is not there, as lines or as JSON. */
public final class AbsenceText {
  private AbsenceText() {}

  public static void print(Absence absence, Consumer<String> lines) {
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
    }
  }

  public static String json(Absence absence) {
    return new JsonObject()
        .put("pattern", absence.pattern())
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
      case ABSENCE -> "needs  no " + lack.text() + ", and there is one";
      case HEAD -> lack.text();
      case RESULT -> "but    " + lack.text();
    };
  }

  private static JsonObject json(Absence.Miss miss) {
    return new JsonObject()
        .put("rule", miss.rule().isEmpty() ? null : miss.rule())
        .put("place", Words.place(miss.place()))
        .put(
            "found",
            miss.found().stream().map(fact -> Words.naming(new JsonObject(), fact)).toList())
        .put("lacks", miss.lacks().stream().map(AbsenceText::json).toList());
  }

  private static JsonObject json(Absence.Lack lack) {
    return new JsonObject()
        .put("need", Words.name(lack.need()))
        .put("text", lack.text())
        .put("obstacles", json(lack.obstacles()));
  }

  private static List<JsonObject> json(List<Absence.Obstacle> obstacles) {
    return obstacles.stream()
        .map(
            each ->
                new JsonObject()
                    .put("cause", Words.name(each.cause()))
                    .put("message", each.message())
                    .put("place", Words.place(each.place()))
                    .putIf(each.decision() != null, "decision", DecisionJson.of(each.decision())))
        .toList();
  }
}
