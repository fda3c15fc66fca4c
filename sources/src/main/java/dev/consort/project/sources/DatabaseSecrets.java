package dev.consort.project.sources;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.project.folder.ProgramFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the passwords in a table source's {@code database} out of the catalog. The rest of the URL
 * is stored, and finds the whole in the program's file, so a new password needs no sync.
 */
public final class DatabaseSecrets {
  private static final Pattern OPTION =
      Pattern.compile(
          "(?is)(\\bdatabase%1$s=%1$s\")(postgres(?:\\\\[^\\n]|[^\"\\\\\\n]++)*+)"
              .formatted("(?:[\\s\\h]++|//[^\\n]*+|/\\*.{0,2000}?\\*/)*+"));

  private DatabaseSecrets() {}

  /**
   * A stored URL as its file has it now, or as it is if the file no longer does.
   *
   * @param place where it was written; the nearest of several is taken
   */
  public static String reveal(Path project, String stored, Place place) {
    Path file = project.resolve(place.file());
    String text = Files.isRegularFile(file) ? ProgramFolder.text(project, place.file()) : "";
    return OPTION
        .matcher(text)
        .results()
        .filter(option -> withoutPasswords(url(option)).equals(stored))
        .min(
            Comparator.comparingLong(
                option ->
                    Math.abs(text.substring(0, option.start() + 1).lines().count() - place.line())))
        .map(DatabaseSecrets::url)
        .orElse(stored);
  }

  static String hideInText(String text) {
    return OPTION
        .matcher(text)
        .replaceAll(
            option ->
                Matcher.quoteReplacement(option.group(1) + withoutPasswords(option.group(2))));
  }

  static SourceFeed.Option hide(SourceFeed.Option option) {
    return option.name().equals(TableSource.DATABASE)
        ? new SourceFeed.Option(option.name(), withoutPasswords(option.value()), option.place())
        : option;
  }

  public static String withoutPasswords(String url) {
    if (!PostgresUrl.isOne(url)) {
      return url;
    }
    try {
      var unused = new PostgresUrl(url, Map.of());
    } catch (ConsortException anyPartMayBeSecret) {
      return "postgresql://";
    }
    return url.replaceFirst("^([^/]*//[^:/?]*):[^/?]*@", "$1@")
        .replaceAll("(?<=[?&])(ssl)?password=[^&]*&?", "")
        .replaceFirst("[?&]$", "");
  }

  /** A rule's text has JSON's escapes. */
  private static String url(MatchResult option) {
    try (JsonParser json = new JsonFactory().createParser('"' + option.group(2) + '"')) {
      json.nextToken();
      return json.getText();
    } catch (IOException inAComment) {
      return option.group(2);
    }
  }
}
