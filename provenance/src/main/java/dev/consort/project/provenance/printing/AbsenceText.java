package dev.consort.project.provenance.printing;

import dev.consort.algebra.program.Relation;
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
    return "{\"pattern\":%s,\"obstacles\":%s,\"misses\":%s}"
        .formatted(
            Words.json(absence.pattern()),
            json(absence.obstacles()),
            Words.array(absence.misses().stream().map(AbsenceText::json)));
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

  private static String json(Absence.Miss miss) {
    return "{\"rule\":%s,\"place\":%s,\"found\":%s,\"lacks\":%s}"
        .formatted(
            Words.json(miss.rule().isEmpty() ? null : miss.rule()),
            Words.place(miss.place()),
            Words.array(miss.found().stream().map(fact -> "{" + Words.members(fact) + "}")),
            Words.array(miss.lacks().stream().map(AbsenceText::json)));
  }

  private static String json(Absence.Lack lack) {
    return "{\"need\":%s,\"text\":%s,\"obstacles\":%s}"
        .formatted(
            Words.json(Words.name(lack.need())), Words.json(lack.text()), json(lack.obstacles()));
  }

  private static String json(List<Absence.Obstacle> obstacles) {
    return Words.array(
        obstacles.stream()
            .map(
                each ->
                    "{\"cause\":%s,\"message\":%s,\"place\":%s}"
                        .formatted(
                            Words.json(Words.name(each.cause())),
                            Words.json(each.message()),
                            Words.place(each.place()))));
  }
}
