package dev.consort.project.sources;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Download;
import dev.consort.project.folder.ProgramFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the user, password and query of a source's URL out of the database, which others may read.
 * What is stored is the rest and a fingerprint, by which the whole is found in the program's file.
 */
public final class UrlSecrets {
  private static final String MARK = "#hidden-";
  private static final int FINGERPRINT_LENGTH = 12;
  private static final Pattern FROM_URL =
      Pattern.compile(
          "(?is)(\\bfrom(?:\\s++|//[^\\n]*+|/\\*.{0,2000}?\\*/)*+\")(https?://[^\"\\n]*+)");

  private UrlSecrets() {}

  public static ProgramFile hide(ProgramFile file) {
    return new ProgramFile(
        file.path(),
        FROM_URL
            .matcher(DatabaseSecrets.hideInText(file.text()))
            .replaceAll(from -> Matcher.quoteReplacement(from.group(1) + hide(from.group(2)))));
  }

  public static Program hide(Program program) {
    Map<String, SourceFeed> feeds = new TreeMap<>(program.feeds());
    feeds.replaceAll(
        (node, feed) ->
            feed instanceof SourceFeed.External from
                ? new SourceFeed.External(
                    from.kind(),
                    Download.isUrl(from.location()) ? hide(from.location()) : from.location(),
                    from.selectors(),
                    from.options().stream().map(DatabaseSecrets::hide).toList(),
                    from.place())
                : feed);
    return new Program(
        program.strata(),
        program.relations(),
        feeds,
        program.assertions(),
        program.governance(),
        program.indexes());
  }

  /** The whole URL of a feed, whether it was just compiled or comes from the database. */
  static String reveal(Path project, SourceFeed.External feed) {
    String stored = feed.location();
    if (!stored.contains(MARK)) {
      return stored;
    }
    String file = feed.place().file();
    String text = Files.exists(project.resolve(file)) ? ProgramFolder.text(project, file) : "";
    return FROM_URL
        .matcher(text)
        .results()
        .map(from -> from.group(2))
        .filter(url -> hide(url).equals(stored))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.of(
                        Problem.Category.INPUT,
                        Download.withoutSecrets(stored)
                            + " is no longer written in "
                            + file
                            + " as it was synced")
                    .withHelp("a URL's credentials and query are not stored; run `consort sync`")
                    .exception());
  }

  private static String fingerprint(String url) {
    return Digests.of(url).substring(0, FINGERPRINT_LENGTH);
  }

  private static String hide(String url) {
    String open = Download.withoutSecrets(url);
    return open.equals(url) || url.startsWith(open + MARK) ? url : open + MARK + fingerprint(url);
  }
}
