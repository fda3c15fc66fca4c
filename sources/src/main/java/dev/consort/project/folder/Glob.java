package dev.consort.project.folder;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/** A pattern of relative paths. {@code **} stands for any number of folders, even none. */
public final class Glob {
  private final PathMatcher matcher;

  public Glob(String pattern) {
    String bare = pattern.replaceFirst("^(\\./)+", "").replaceFirst("/$", "");
    matcher = FileSystems.getDefault().getPathMatcher("glob:" + bare.replace("**/", "{**/,}"));
  }

  /** What is wrong with a pattern, if anything. */
  public static Optional<String> fault(String pattern) {
    try {
      var unused = new Glob(pattern);
      return Optional.empty();
    } catch (PatternSyntaxException invalid) {
      return Optional.of("invalid glob \"" + pattern + "\": " + invalid.getDescription());
    }
  }

  /** The index of the first wildcard in a text, or -1. */
  public static int firstWildcard(String text) {
    for (int i = 0; i < text.length(); i++) {
      if ("*?[{".indexOf(text.charAt(i)) >= 0) {
        return i;
      }
    }
    return -1;
  }

  /** Whether a pattern could match something below a folder. */
  public static boolean mayEnter(String pattern, String folder) {
    String[] steps = pattern.split("/", -1);
    String[] names = folder.split("/", -1);
    for (int i = 0; i < names.length; i++) {
      // A step that is not a glob by itself is part of a choice such as {a/b,c}.
      if (steps[i].contains("**") || fault(steps[i]).isPresent()) {
        return true;
      }
      if (i == steps.length - 1 || !new Glob(steps[i]).matches(names[i])) {
        return false;
      }
    }
    return true;
  }

  public boolean matches(String path) {
    return matcher.matches(Path.of(path));
  }
}
