package dev.consort.project.imports;

import dev.consort.formats.Download;
import dev.consort.formats.Format;
import dev.consort.project.folder.FileTree;
import dev.consort.project.folder.Glob;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The data below a folder, as the locations of sources.
 *
 * @param others the files that are neither data nor part of a project
 */
public record DataLocations(List<String> locations, List<String> others) {
  /** A file of one table that Spark or pyarrow has written in many: its folder and extension. */
  private static final Pattern PART =
      Pattern.compile("(|.*?/)(?:(?:[^/=]+=[^/]*/)+[^/]*?|part-\\d[^/]*?)(\\.\\w+(?:\\.gz)?)");

  private static final Pattern NOT_DATA =
      Pattern.compile("(?i).*\\.(dl|sql|md)|(.*/)?(consort\\.toml|_[^/]*|licen[sc]e[^/]*)");

  /** {@code folder} starts from the project, and is empty or ends in a slash. */
  public static DataLocations below(Path project, String folder, int depth) {
    Set<String> locations = new LinkedHashSet<>();
    List<String> others = new ArrayList<>();
    for (String found :
        FileTree.list(project.resolve(folder), depth, name -> name.endsWith("node_modules"))) {
      String file = folder + found;
      Matcher part = PART.matcher(found);
      if (Format.ofFile(file).isEmpty()) {
        if (!NOT_DATA.matcher(file).matches()) {
          others.add(file);
        }
      } else if (part.matches() && Glob.firstWildcard(folder + part.group(1)) < 0) {
        String within = found.substring(part.group(1).length()).contains("/") ? "*=*/**" : "part-*";
        locations.add(folder + part.group(1) + within + part.group(2));
      } else {
        locations.add(file);
      }
    }
    return new DataLocations(List.copyOf(locations), others);
  }

  /** The location of a file or a glob, or those of all the data below a folder. */
  public static List<String> namedBy(Path project, String argument) {
    String location = fromProject(project, argument);
    return isFolder(project, location)
        ? below(project, location.isEmpty() ? "" : location + "/", Integer.MAX_VALUE).locations()
        : List.of(location);
  }

  /** A file's name without its extensions. For a glob, the last name before its wildcards. */
  public static String stem(Path project, String location) {
    int wildcard =
        Download.isUrl(location) || Files.isRegularFile(project.resolve(location))
            ? -1
            : Glob.firstWildcard(location);
    String fixed =
        wildcard < 0
            ? location.replaceFirst("(?i)(?<=[^/])\\.[a-z0-9]+(\\.gz)?$", "")
            : location.substring(0, wildcard).replaceFirst("(?<=^|/)(part-|[\\d_-]+)$", "");
    String bare = fixed.replaceFirst("/+$", "");
    return bare.substring(bare.lastIndexOf('/') + 1);
  }

  /** A path within the project is written from it, so that the project can move. */
  static String fromProject(Path project, String argument) {
    String root = project.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
    String path = argument.replace(File.separatorChar, '/');
    if ((path + "/").startsWith(root + "/")) {
      path = "." + path.substring(root.length());
    }
    return path.replaceFirst("^(\\./+|\\.$)+", "").replaceFirst("(?<=.)/+$", "");
  }

  static boolean isFolder(Path project, String location) {
    try {
      return Files.isDirectory(project.resolve(location));
    } catch (InvalidPathException glob) {
      return false;
    }
  }
}
