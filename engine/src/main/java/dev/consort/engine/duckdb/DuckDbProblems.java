package dev.consort.engine.duckdb;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.RaisedFailures;
import dev.consort.engine.scalars.DuckDbScalars;
import java.nio.file.Path;
import java.sql.SQLException;

/** Says what DuckDB's errors mean to someone who never asked for DuckDB. */
final class DuckDbProblems {
  private DuckDbProblems() {}

  static Problem explain(SQLException error, Path file) {
    String message = String.valueOf(error.getMessage());
    if (message.contains("Could not set lock on file")
        || message.contains("same database file with a different configuration")) {
      return busy(file);
    }
    if (message.contains("Max expression depth limit")) {
      return Problem.of(
              Problem.Category.LIMIT, "an expression nests too deeply for the embedded database")
          .withHelp("compute a part of it in a view of its own");
    }
    if (isOutOfMemory(error)) {
      return Problem.of(
              Problem.Category.LIMIT,
              "the embedded database ran out of memory, or of disk to spill to")
          .withNote(firstLine(message))
          .withHelp("raise its limit, as in `database = \"embedded?memory_limit=8GB\"`");
    }
    return new DuckDbScalars()
        .failure(error)
        .map(RaisedFailures::problem)
        .orElseGet(
            () ->
                Problem.of(
                        Problem.Category.DATABASE,
                        "the embedded database failed: " + firstLine(message))
                    .at(Place.of(file.toString())));
  }

  static boolean isOutOfMemory(SQLException error) {
    String message = String.valueOf(error.getMessage());
    // A commit passes on the words of its failure, but not the kind.
    return message.contains("Out of Memory Error")
        || message.contains("Failed to commit: failed to pin block")
        || message.contains("Failed to commit: failed to allocate")
        || message.contains("Failed to commit: could not allocate");
  }

  static Problem busy(Path file) {
    return Problem.of(
            Problem.Category.BUSY, "the database is locked: another writer or reader is using it")
        .at(Place.of(file.toString()))
        .withHelp(
            "try again when the other command has finished, or close the SQL client that has it open");
  }

  private static String firstLine(String message) {
    return message.lines().findFirst().orElse("");
  }

  /** For a file that could not be read or written. */
  static Problem ofFile(SQLException error) {
    return Problem.of(
        Problem.Category.INPUT, String.valueOf(error.getMessage()).lines().findFirst().orElse(""));
  }
}
