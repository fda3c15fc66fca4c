package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.util.List;

/**
 * All that a program is compiled from. Policies can name the project, so its name is part of that.
 */
public record ProgramText(String projectName, List<ProgramFile> files, boolean storesProvenance) {
  public static ProgramText read(Path folder, Settings settings) {
    return new ProgramText(
        settings.name(), ProgramFolder.read(folder, settings), settings.storesProvenance());
  }

  public String digest() {
    return Digests.of(
        Relation.nodeOf(projectName)
            + "\0"
            + Compiler.digest(files)
            + (storesProvenance ? "\0stored" : ""));
  }
}
