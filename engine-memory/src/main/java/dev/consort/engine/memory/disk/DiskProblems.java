package dev.consort.engine.memory.disk;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What can go wrong with the database's files, in users' words. */
public final class DiskProblems {
  private DiskProblems() {}

  static ConsortException damaged(Path file, long position) {
    return Problem.of(Problem.Category.DATABASE, "the file is damaged at byte " + position)
        .at(Place.of(file.toString()))
        .withHelp(
            "restore its folder from a backup; if other commands still work, `consort move embedded`"
                + " saves all that cannot be rebuilt")
        .exception();
  }

  static ConsortException missing(Path file) {
    return Problem.of(Problem.Category.DATABASE, "a file of the database is missing")
        .at(Place.of(file.toString()))
        .withHelp("restore its folder from a backup")
        .exception();
  }

  public static ConsortException failed(String verb, Path file, IOException cause) {
    String reason =
        cause instanceof java.nio.file.AccessDeniedException
            ? "permission denied"
            : String.valueOf(cause.getMessage());
    Problem problem =
        Problem.of(Problem.Category.DATABASE, "cannot " + verb + " the database: " + reason)
            .at(Place.of(file.toString()));
    return new ConsortException(List.of(problem), cause);
  }

  public static ConsortException busy(Path folder) {
    return Problem.of(
            Problem.Category.BUSY, "the database is locked: another writer or reader is using it")
        .at(Place.of(folder.toString()))
        .withHelp("try again when the other command has finished")
        .exception();
  }
}
