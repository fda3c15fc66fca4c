package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import java.util.List;

/**
 * All that a program is compiled from. Policies can name the project, so its name is part of that.
 */
public record ProgramText(String projectName, List<ProgramFile> files) {
  public String digest() {
    return Digests.of(Relation.nodeOf(projectName) + "\0" + Compiler.digest(files));
  }
}
