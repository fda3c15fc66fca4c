package dev.consort.project.catalog;

import dev.consort.algebra.errors.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a source or a node keeps older rows.
 *
 * @param version the one whose rows it keeps
 * @param asOf the time up to which those rows are complete
 * @param cause its own fault, or nothing for a node that only reads a stalled one
 * @param isBehind for a node with a cause, whether its inputs may have changed since it last
 *     failed. For any other, whether they have changed since its version
 */
public record Stall(
    long version, Instant asOf, Instant since, List<Problem> cause, boolean isBehind) {
  /**
   * One that begins now, after the catalog's version. With no {@code asOf}, the rows were complete
   * until now.
   */
  public static Stall after(Catalog catalog, @Nullable Instant asOf) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    return new Stall(catalog.state().version(), asOf == null ? now : asOf, now, List.of(), false);
  }

  public boolean hasCause() {
    return !cause.isEmpty();
  }

  public Stall with(List<Problem> newCause, boolean isNowBehind) {
    return new Stall(version, asOf, since, newCause, isNowBehind);
  }

  Object tree() {
    return StoredJson.object(
        "version", version,
        "asOf", asOf.toString(),
        "since", since.toString(),
        "cause", cause.stream().map(Stall::tree).toList(),
        "isBehind", isBehind);
  }

  static Stall of(StoredJson json) {
    return new Stall(
        json.number("version"),
        Instant.parse(json.text("asOf")),
        Instant.parse(json.text("since")),
        json.get("cause").list(Stall::problem),
        json.get("isBehind").flag());
  }

  private static Object tree(Problem problem) {
    return StoredJson.object(
        "category", problem.category().name(),
        "message", problem.message(),
        "place", StoredForms.of(problem.place()),
        "notes", problem.notes().stream().map(Stall::tree).toList(),
        "help", problem.help(),
        "code", problem.code().name(),
        "relation", problem.relation());
  }

  private static Object tree(Problem.Note note) {
    return StoredJson.object("message", note.message(), "place", StoredForms.of(note.place()));
  }

  private static Problem problem(StoredJson json) {
    return new Problem(
        Problem.Category.valueOf(json.text("category")),
        json.text("message"),
        StoredForms.place(json.get("place")),
        json.get("notes")
            .list(
                note ->
                    new Problem.Note(note.text("message"), StoredForms.place(note.get("place")))),
        json.text("help"),
        Problem.Code.valueOf(json.text("code")),
        json.text("relation"));
  }
}
