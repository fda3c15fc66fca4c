package dev.consort.server.watching;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.Project;
import dev.consort.project.folder.FileTree;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.FileSources;
import dev.consort.project.sync.WaitingFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Looks at the files that a sync reads. Unlike a file system's notices, looking works through
 * links, outside the folder and on network drives.
 */
final class SavedFiles {
  private SavedFiles() {}

  /**
   * For each file, a text that changes when it is saved.
   *
   * @param all whether to add every other file of the folder
   */
  static Map<String, String> stamps(Project project, Program program, boolean all) {
    Path folder = project.folder();
    List<String> names = new ArrayList<>(List.of(Settings.FILE));
    try {
      names.addAll(ProgramFolder.paths(folder, project.settings()));
      if (all) {
        names.addAll(FileTree.list(folder, Integer.MAX_VALUE, path -> false));
      }
    } catch (ConsortException unreadable) {
      // The sync that this leads to will say what is wrong.
    }
    program.feeds().values().forEach(feed -> names.addAll(files(folder, feed)));
    Map<String, String> stamps = new TreeMap<>();
    names.forEach(name -> stamps.put(name, stamp(folder.resolve(name))));
    return stamps;
  }

  private static List<String> files(Path folder, SourceFeed feed) {
    try {
      return feed instanceof SourceFeed.External external && WaitingFiles.isLocal(external)
          ? FileSources.list(folder, external).stream().map(file -> file.name()).toList()
          : List.of();
    } catch (ConsortException missing) {
      return List.of();
    }
  }

  private static String stamp(Path file) {
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return facts.size() + " " + facts.lastModifiedTime() + " " + facts.fileKey();
    } catch (IOException missing) {
      return "";
    }
  }
}
